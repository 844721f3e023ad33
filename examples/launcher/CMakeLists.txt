# An ordinary build, which knows nothing of scoptrim.
cmake_minimum_required(VERSION 3.20)
project(pad C)
add_library(pad pad.c)
