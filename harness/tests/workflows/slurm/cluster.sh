#!/usr/bin/env bash
# usage: cluster.sh FOLDER. Runs a Slurm controller and one node until it is killed.
# It must be started in network, host-name, process and mount namespaces of its own, as nothing is authenticated.
set -euo pipefail
folder=$1
export SLURM_CONF=$folder/slurm.conf PATH=$PATH:/usr/sbin:/sbin
[[ $(ip -o link show up | wc -l) == 0 ]] || { echo "This is not a network of its own." >&2 && exit 1; }
# This process's number outside its own namespace, by which the test enters the network.
read -r pid _ < /proc/self/stat
mount -t proc proc /proc
hostname localhost
ip link set lo up
# Slurm resolves no name unless an interface besides lo has an address.
ip link add near type veth peer name far
ip address add 127.0.1.2/32 dev near
ip link set near up
mkdir -p "$folder/state" "$folder/spool"
sed "s|@FOLDER@|$folder|" "$(dirname "$0")/slurm.conf" > "$SLURM_CONF"
# The plugin for cgroup v2 would ask systemd for a scope. This one does nothing while no other plugin uses it.
echo CgroupPlugin=cgroup/v1 > "$folder/cgroup.conf"
slurmctld -D > "$folder/controller.log" 2>&1 &
slurmd -D > "$folder/node.log" 2>&1 &
until [[ $(sinfo --noheader --partition=cpu --format=%T 2> /dev/null) == idle ]]; do sleep 0.2; done
echo "$pid" > "$folder/starting"
mv "$folder/starting" "$folder/ready"
wait
