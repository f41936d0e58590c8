shingle_unit_test(ExchangeTests SOURCES BudgetTest.cpp KernelTest.cpp PlanTest.cpp
                  LIBRARIES shingle-static MPI::MPI_CXX)
