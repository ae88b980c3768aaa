# CTest runs this with the names of one executable's tests in `tests`.
#
# `make test` gives CTest two slots for each core, and one more. A test takes two, unless it mostly
# sleeps. So no more busy tests run at once than there are cores, and the sleepers fill the odd slot.
set(sleepers
  Lifetime.AStuckWriterDoesNotHoldUpItsCallers
  Lifetime.AWriterThatIsOnlySlowIsWaitedFor
  AmongManyIdleThreadsOneThatEndsALongWaitIsSeen
  AFailedWriteInTheJvmReachesTheTerminal
  AFullDiskIsReportedAndKeepsWhatWasWritten
  AJvmThatExitsOrIsKilledLeavesItsRecording
  AJvmThatSharesNoCountersIsRecorded
  AnEndpointThatHangsThrottlesAndLimitsSizesGetsEachSampleOnce
  RecordSendsWhileItRunsAndKeepsWhatItCannotSend
  AJvmUnderXrsIsReachedOnlyWhileItHasItsSocket
  AJvmWithoutCountersIsListedAndAFileLeftUnderItsIdIsIgnored
  ALoopNamesItsFilesByPatternAndEndsAtItsTimeout
  ATimedRecordingEndsAndLetsGoOfEverythingThoughTheToolIsKilled
  CountersNeedNoRecordingAndTheJdksToolsShowThem
  Guide.OfALeak
  EachKindOfLockHasTheTimeThatItWasWaitedFor
  RecordOfARunningJvmOutlivesTheDeletionOfItsFile
  ALeakBesideTenTimesAsMuchThatIsFreedHasItsBytesAndItsLine
  WithCpuAloneALeakIsFoundWithTheCommandThatShowsItsStack
  WhatIsAllFreedIsNoLeak
  TheFilesOfALoopCountEachBlockOnce
  EachKindOfNativeLockHasTheTimeThatItWasWaitedFor
  TheTotalSizeIsKeptByDeletingOnlyTheAgentsOldestFiles)
list(JOIN sleepers "|" sleepers)

# Slow tests that `make test` leaves to `make soak`, to stay within its 20 minutes. For each, it
# runs the same on another JDK, or a shorter test of the same code.
set(only_in_soak
  AVirtualThreadsStackIsWholeAfterItSleptAlsoDuringConstantCollections/jdk21
  EveryClassOfKotlinScalaAndOldJarsPassesTheVerifier
  EveryJdkReadsChunksWithOnlyNativeSamplesOrNone
  Guide.OfASlowServiceAndTheReadme
  Guide.OfSlowRequests
  JavacWritesTheSameBytesUnderAllEventsAndOtherReadersAgree
  JmhsOwnAsyncProfilerTakesEachEventAndOutputAlone
  OpenTelemetrysNameOfADefaultHandlersRequestLosesItsPath
  OnMacOsTheToolRecordsTheMeasurementWithXctrace
  SoakingBriefly.ChangesNoResult/.*_G1
  TomcatAnswersTheSameUnderAllEvents
  TwoHundredStartsAndStopsLeaveNothingBehind
  WhereAddressesAreReusedNoSampleIsShownInAnotherMethodsCode/jdk27)
list(JOIN only_in_soak "|" only_in_soak)

# These start early, so that no core is idle while the last of them ends.
set(longest "SlowService|SpringBoot|SoakingBriefly|OtherProfilersFilesGiveTheStacks")

foreach(test IN LISTS tests)
  if(test MATCHES "${sleepers}")
    # The low cost puts it last in the queue, so that it never keeps a busy test from a core.
    set_tests_properties("${test}" PROPERTIES PROCESSORS 1 COST -1)
  elseif(test MATCHES "${only_in_soak}")
    set_tests_properties("${test}" PROPERTIES LABELS soak)
  elseif(test MATCHES "ShortSystemCallsDoNotDraw")
    # It is about signals from one core to another, so it needs a core for the clock's thread.
    set_tests_properties("${test}" PROPERTIES RUN_SERIAL ON)
  elseif(test MATCHES "${longest}")
    set_tests_properties("${test}" PROPERTIES COST 100)
  endif()
endforeach()
