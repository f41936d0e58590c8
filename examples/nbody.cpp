// A cold cloud of stars collapses under gravity, by direct summation. Each rank
// moves its own stars and gathers everyone's new positions.
//
//   nbody [STARS] [STEPS]
#include "example.h"

#include <cmath>
#include <vector>

struct Vector {
  double x = 0, y = 0, z = 0;

  Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
  Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vector operator*(double s) const { return {x * s, y * s, z * s}; }
  double squared() const { return x * x + y * y + z * z; }
};

struct Cloud {
  static constexpr double dt = 1e-3, softening = 1e-3;

  int mine, first;
  std::vector<Vector> positions;         // Of all stars.
  std::vector<Vector> velocities, moved; // Of this rank's.

  explicit Cloud(int stars)
      : mine(stars / world_size()), first(world_rank() * mine),
        positions(stars), velocities(mine), moved(mine) {
    require(stars % world_size() == 0,
            "the stars must be a multiple of the number of ranks");
    for (int i = 0; i < stars; ++i)
      positions[i] = {noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)};
  }

  // The stars have equal masses, which add up to 1.
  Vector gravity(Vector here) const {
    Vector pull;
    for (const Vector &star : positions) {
      const Vector way = star - here;
      const double squared = way.squared() + softening;
      pull = pull + way * (1 / (squared * std::sqrt(squared)));
    }
    return pull * (1.0 / positions.size());
  }

  void move(int i) {
    velocities[i] = velocities[i] + gravity(positions[first + i]) * dt;
    moved[i] = positions[first + i] + velocities[i] * dt;
  }

  void step() {
#pragma shingle overlap name(positions)
    for (int i = 0; i < mine; ++i)
      move(i);
    MPI_Allgather(moved.data(), 3 * mine, MPI_DOUBLE, positions.data(),
                  3 * mine, MPI_DOUBLE, MPI_COMM_WORLD);
  }

  double kineticEnergy() const {
    double sum = 0;
    for (const Vector &velocity : velocities)
      sum += velocity.squared();
    return sum / 2 / positions.size();
  }

  uint64_t digest() const {
    return checksum(positions.data(), positions.size() * sizeof(Vector));
  }
};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Cloud cloud(argument(argc, argv, 1, 2400, 20000000));
  const int steps = argument(argc, argv, 2, 100, 1000000);

  const double start = synchronized_time();
  for (int s = 0; s < steps; ++s)
    cloud.step();
  const double seconds = synchronized_time() - start;

  report("kinetic", cloud.kineticEnergy(), cloud.digest(), seconds);
  MPI_Finalize();
  return 0;
}
