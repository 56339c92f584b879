# Autolab runs make in a folder that holds this file, autograde.tar and the student's hand-in.
.PHONY: all
all:
	@tar -xf autograde.tar
	@bash .warpgrade/run.sh
