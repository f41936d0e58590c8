shingle_unit_test(ProfileTests
                  SOURCES AnalysisTest.cpp EagerTest.cpp LedgerTest.cpp
                          "${PROJECT_SOURCE_DIR}/lib/ProfilePreload/Ledger.cpp"
                  LIBRARIES ShingleEager ShingleProfile)
target_include_directories(ProfileTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")
