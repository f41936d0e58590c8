shingle_unit_test(ScheduleTest SOURCES RouteTest.cpp ScheduleTest.cpp LIBRARIES ShingleSchedule)
