FFLAGS = -O1 -Iinclude -DWIDTH=60 -std=legacy
app: main.o field.o sweep.o
	$(FC) $^ -o $@
main.o sweep.o: field.o
%.o: src/%.F90
	$(FC) $(FFLAGS) -c $<
%.o: src/%.f90
	$(FC) $(FFLAGS) -c $<
%.o: src/%.f
	$(FC) $(FFLAGS) -c $<
