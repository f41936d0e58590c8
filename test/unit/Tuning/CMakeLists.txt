shingle_unit_test(TuningTests
                  SOURCES LearnerTest.cpp SearchTest.cpp SessionTest.cpp TuningFileTest.cpp
                  LIBRARIES ShingleLearner ShingleTuning)
target_compile_definitions(TuningTests PRIVATE INPUTS="${PROJECT_SOURCE_DIR}/test/Tuning/Inputs")
