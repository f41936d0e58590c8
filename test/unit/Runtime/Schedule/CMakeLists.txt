shingle_unit_test(ScheduleTest
                  SOURCES PlanTest.cpp RouteTest.cpp ScheduleTest.cpp SegmentationTest.cpp
                          IndexedAccessTest.cpp
                  LIBRARIES ShingleSchedule)
