# If Martlet is under a prefix of your own: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(Tour C)

find_package(Martlet 0.1 REQUIRED)
add_executable(tour tour.c)
target_link_libraries(tour PRIVATE Martlet::martlet m)
