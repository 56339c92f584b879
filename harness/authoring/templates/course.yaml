# The course's policy: how scores become marks. Every key is optional; to use one, remove the '#' before it.
# docs/policy.md in warpgrade's manual explains them.

# time_zone: Europe/Rome
# scale: 100
# attempt: latest
# grace: 15 min
# late: {per_day: 10%, most: 50%}
# late_days: 3
# drop_lowest: 1
# tasks:
#   matmul: {deadline: 2027-03-01 23:59, weight: 2}
