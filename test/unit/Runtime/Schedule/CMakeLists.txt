shingle_unit_test(ScheduleTest
                  SOURCES CycleTest.cpp IndexedAccessTest.cpp PlanTest.cpp RouteTest.cpp
                          ScheduleTest.cpp SegmentationTest.cpp
                  LIBRARIES ShingleSchedule)
