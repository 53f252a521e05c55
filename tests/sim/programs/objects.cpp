// What C++ keeps for a process or a thread is each rank's own.
#include <chrono>
#include <iostream>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <thread>

namespace
{
int own;

void expect(bool holds, const char *what)
{
    if (!holds) {
        std::cerr << "rank " << own << ": " << what << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

class farewell
{
    std::string text = "a text that is too long to be kept in place";

  public:
    void set(const std::string &replacement)
    {
        text += replacement;
    }
    ~farewell()
    {
        std::cerr << text.substr(text.rfind(' ') + 1) << '\n';
    }
};

farewell global;                        // NOLINT(cert-err58-cpp)
thread_local farewell thread_local_one; // NOLINT(cert-err58-cpp)

struct barrier_while_unwinding {
    ~barrier_while_unwinding()
    {
        MPI_Barrier(MPI_COMM_WORLD);
        expect(std::uncaught_exceptions() == 1, "the count of exceptions");
    }
};

void check_exceptions()
{
    try {
        try {
            barrier_while_unwinding barrier;
            throw std::runtime_error(std::to_string(own));
        } catch (...) {
            MPI_Barrier(MPI_COMM_WORLD);
            throw;
        }
    } catch (const std::runtime_error &error) {
        expect(error.what() == std::to_string(own), "the exception thrown again");
    }
}

int barrier_while_constructing()
{
    MPI_Barrier(MPI_COMM_WORLD);
    return own;
}

void check_time_and_threads()
{
    auto before = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(std::chrono::hours(2));
    expect(std::chrono::steady_clock::now() - before == std::chrono::hours(2), "the clock");
    int seen = -1;
    std::thread([&] { seen = own; }).join();
    expect(seen == own, "a thread's view of a global");
}
} // namespace

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    std::ios::sync_with_stdio(false);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    if (argc > 1)
        throw std::runtime_error("on purpose");
    global.set(" global" + std::to_string(own));
    thread_local_one.set(" local" + std::to_string(own));
    static const int constructed = barrier_while_constructing();
    expect(constructed == own, "a local static");
    check_exceptions();
    check_time_and_threads();
    if (own == 1)
        std::cout << std::hex;
    if (own > 1)
        std::cout.rdbuf(nullptr);
    MPI_Barrier(MPI_COMM_WORLD);
    std::cout << "rank " << own << " says " << 255 << '\n';
    return MPI_Finalize();
}
