! What the Fortran examples share: reading arguments, and printing the result as example.h does.
! There is nothing of Shingle in it.
module example
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int64, real64
  use mpi
  implicit none
  private
  public :: real64, world_rank, world_size, require, argument, noise, checksum, &
            synchronized_time, report

  ! Fortran has no unsigned integers, so the hashes keep their 64 bits in wider ones.
  integer, parameter :: wide = selected_int_kind(38)

contains

  integer function world_rank()
    integer :: code
    call MPI_Comm_rank(MPI_COMM_WORLD, world_rank, code)
  end function

  integer function world_size()
    integer :: code
    call MPI_Comm_size(MPI_COMM_WORLD, world_size, code)
  end function

  ! Ends the job unless a condition, which all ranks agree on, holds.
  subroutine require(condition, message)
    logical, intent(in) :: condition
    character(*), intent(in) :: message
    integer :: code
    if (condition) return
    if (world_rank() == 0) write (error_unit, '(2a)') 'error: ', message
    call MPI_Finalize(code)
    stop 2
  end subroutine

  integer function argument(position, fallback, most)
    integer, intent(in) :: position, fallback, most
    character(80) :: text, message
    integer :: status
    argument = fallback
    if (position > command_argument_count()) return
    call get_command_argument(position, text)
    read (text, '(i80)', iostat=status) argument
    write (message, '(a, i0, a, i0)') 'argument ', position, ' must be a number from 1 to ', most
    call require(status == 0 .and. argument >= 1 .and. argument <= most, trim(message))
  end function

  ! The low 64 bits of a product.
  pure integer(wide) function times(a, b)
    integer(wide), intent(in) :: a, b
    times = ibits(a * ibits(b, 0, 32) + ishft(ibits(a * ishft(b, -32), 0, 32), 32), 0, 64)
  end function

  ! A reproducible stand-in for a random number in [0, 1), by SplitMix64.
  pure real(real64) function noise(key)
    integer(int64), intent(in) :: key
    integer(wide) :: x
    x = times(key + 1_wide, int(z'9e3779b97f4a7c15', wide))
    x = times(ieor(x, ishft(x, -30)), int(z'bf58476d1ce4e5b9', wide))
    x = times(ieor(x, ishft(x, -27)), int(z'94d049bb133111eb', wide))
    noise = real(ishft(ieor(x, ishft(x, -31)), -11), real64) / 2.0_real64**53
  end function

  ! Hashes every bit of every rank's data, by FNV-1a.
  integer(int64) function checksum(data, count)
    integer, intent(in) :: count
    real(real64), intent(in) :: data(count)
    integer(int8) :: bytes(8)
    integer(wide) :: hash
    integer(int64) :: own
    integer :: i, b, code
    hash = int(z'cbf29ce484222325', wide) + world_rank()
    do i = 1, count
      bytes = transfer(data(i), bytes)
      do b = 1, 8
        hash = times(ieor(hash, ibits(int(bytes(b), wide), 0, 8)), int(z'100000001b3', wide))
      end do
    end do
    own = int(hash - ishft(ibits(hash, 63, 1), 64), int64)
    call MPI_Allreduce(own, checksum, 1, MPI_INTEGER8, MPI_BXOR, MPI_COMM_WORLD, code)
  end function

  real(real64) function synchronized_time()
    integer :: code
    call MPI_Barrier(MPI_COMM_WORLD, code)
    synchronized_time = MPI_Wtime()
  end function

  ! Prints the sum over the ranks of a quantity, a checksum and a time.
  subroutine report(quantity, share, hash, seconds)
    character(*), intent(in) :: quantity
    real(real64), intent(in) :: share, seconds
    integer(int64), intent(in) :: hash
    real(real64) :: total
    integer :: code
    call MPI_Reduce(share, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, 0, MPI_COMM_WORLD, code)
    if (world_rank() == 0) &
      print '(a, 1x, g0.9 / "checksum ", z16.16 / "seconds", f9.4)', quantity, total, hash, seconds
  end subroutine

end module
