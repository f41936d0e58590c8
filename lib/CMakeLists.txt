# The parts of Shingle, each with the parts that it may use. What those use, it may use too.
# A part sees no other headers, so an #include against this table does not compile.
shingle_part(Support)
shingle_part(Shared USES Support)
shingle_part(Report USES Support)

shingle_part(Compiler/Outline USES Support)
shingle_part(Compiler/Command USES Compiler/Outline)
shingle_part(Compiler/Index USES Compiler/Command)
shingle_part(Compiler/IR USES Compiler/Outline Shared)
shingle_part(Compiler/Terms USES Compiler/IR)
shingle_part(Compiler/Effects USES Compiler/Terms)
shingle_part(Compiler/Dependences USES Compiler/Effects)
shingle_part(Compiler/Footprints USES Compiler/Dependences)
shingle_part(Compiler/Sites USES Compiler/Footprints)
shingle_part(Compiler/Inspectors USES Compiler/IR)
shingle_part(Compiler/Exchanges USES Compiler/Inspectors Compiler/Sites)
shingle_part(Compiler/Rewrite USES Compiler/Exchanges)
# Only these can see Clang's headers.
if(SHINGLE_COMPILER)
  shingle_part(Compiler/Clang USES Compiler/Rewrite)
  shingle_part(Compiler/Emit USES Compiler/Clang)
  shingle_part(Compiler/Driver USES Compiler/Index Compiler/Emit)
endif()
if(SHINGLE_FORTRAN)
  shingle_part(Compiler/Fortran/Syntax USES Compiler/IR)
  shingle_part(Compiler/Fortran/Lower USES Compiler/Effects Compiler/Fortran/Syntax)
  shingle_part(Compiler/Fortran/Emit USES Compiler/Fortran/Lower Compiler/Rewrite)
  shingle_part(Compiler/Fortran/Exchanges USES Compiler/Fortran/Emit)
  shingle_part(Compiler/Fortran/Rewrite USES Compiler/Fortran/Exchanges)
  shingle_part(Compiler/Fortran/Modules USES Support)
  # Only this can see Flang's headers.
  shingle_part(Compiler/Fortran/Flang USES Compiler/Fortran/Syntax Compiler/Fortran/Modules)
  shingle_part(Compiler/Fortran/Driver
               USES Compiler/Driver Compiler/Fortran/Rewrite Compiler/Fortran/Flang)
endif()

shingle_part(Runtime/Schedule USES Shared)
shingle_part(Runtime/Mpi USES Runtime/Schedule)
shingle_part(Runtime/Comm USES Runtime/Mpi)
shingle_part(Runtime/Policy USES Runtime/Comm)
shingle_part(Runtime/Stream USES Runtime/Policy)
shingle_part(Runtime/Transport USES Runtime/Stream)
shingle_part(Runtime/Execution USES Runtime/Transport)
shingle_part(Runtime/Inspector USES Runtime/Mpi)
shingle_part(Runtime/Exchange USES Runtime/Execution Runtime/Inspector)
shingle_part(Runtime/Api USES Runtime/Exchange)

shingle_part(Profiler/Common USES Support)
shingle_part(Profiler/Adapter USES Profiler/Common)
shingle_part(Profiler/Preload USES Profiler/Common)
shingle_part(Profiler/Analysis USES Profiler/Common Report Shared)

shingle_part(Tuner/Eager USES Report)
shingle_part(Tuner/Search USES Report Shared)

# It names the line of a stray access as the profiler names the line of a call.
shingle_part(Audit USES Profiler/Analysis)
