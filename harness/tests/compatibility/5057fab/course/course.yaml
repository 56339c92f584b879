time_zone: Europe/Rome
scale: 30
grace: 15 min
late: {per_day: 10%, most: 50%}
tasks:
  twice: {deadline: 2026-03-02 23:59, weight: 2}
  square: {deadline: 2026-03-16, attempt: best}
