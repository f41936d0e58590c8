shingle_unit_test(TuningTests SOURCES SearchTest.cpp SessionTest.cpp TuningFileTest.cpp
                  LIBRARIES ShingleTuning)
target_compile_definitions(TuningTests PRIVATE INPUTS="${PROJECT_SOURCE_DIR}/test/Tuning/Inputs")
