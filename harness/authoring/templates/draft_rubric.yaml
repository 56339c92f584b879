
# Where a result that the CPU computes is caught.
on_device: {{case}}
partial_credit: true

rubric:
  correct: {title: Right answers, points: 70, correct: all}
  clean: {title: "No races, bad accesses or failed calls", points: 30, needs: {{case}}, clean: all}
