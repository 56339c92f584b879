# As courses wrote them years ago: a toolkit and an architecture that are gone, and a library linked by g++.
CUDA ?= /usr/local/cuda-6.5
CXX = /usr/bin/g++
NVCC = $(CUDA)/bin/nvcc

double: src/main.cpp double.o lib/libcard.so stamp.h
	$(CXX) -I. -I$(CUDA)/include -Ilib $< double.o -o $@ -Llib -lcard -L$(CUDA)/lib64 -lcudart

double.o: src/double.cu
	$(NVCC) -m64 -G -gencode arch=compute_20,code=sm_20 -Ilib -o $@ -c $<

lib/libcard.so: lib/card.cpp
	cd lib && $(CXX) -shared -fPIC -I$(CUDA)/include card.cpp -o libcard.so

stamp.h: lib/stamp.c
	gcc $< -o stamp && ./stamp > $@
