#!/usr/bin/env bash
# Stands in for sbatch, squeue, scancel and scontrol, by the name that it is called by. It runs nothing.
# Its files in $STATE: calls; queue, with a line for each part that names its cluster; and, if they are there,
# most (MaxSubmitJobs) and private (PrivateData=jobs, with another user asking).
set -eu
cd "$STATE"
touch queue
name=$(basename "$0") cluster=home parts=0
echo "$name $*" >> calls
for word; do
  case $word in
    --clusters=*) cluster=${word#*=} && cluster=${cluster%%,*} ;;
    --array=0-*) parts=${word#*0-} && parts=$((${parts%\%*} + 1)) ;;
  esac
done

case $name in
  sbatch)
    if [[ -f most ]] && (($(wc -l < queue) + parts > $(< most))); then
      echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2 && exit 1
    fi
    for ((part = 0; part < parts; ++part)); do echo "$cluster" >> queue; done
    echo "$((100 + $(grep -c ^sbatch calls)));$cluster" | sed 's/;home//'
    ;;
  squeue)
    [[ $cluster == home ]] || echo "CLUSTER: $cluster"
    [[ -f private ]] || sed -n "s/^$cluster\$/PENDING (Priority)/p" queue
    ;;
  scancel) sed -i "/^$cluster\$/d" queue ;;
  scontrol) [[ -f private ]] && echo 'PrivateData = jobs,usage' || echo 'PrivateData = none' ;;
esac
