shingle_unit_test(TuningTests SOURCES TuningFileTest.cpp LIBRARIES ShingleTuningFile)
target_compile_definitions(TuningTests PRIVATE INPUTS="${PROJECT_SOURCE_DIR}/test/Tuning/Inputs")
