shingle_unit_test(SupportTests SOURCES ReportTest.cpp SupportTest.cpp
                  LIBRARIES ShingleReport ShingleSupport)
