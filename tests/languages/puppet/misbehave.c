// The ways to fail. Each stops by itself after a while, in case nothing else stops it.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "puppet.h"

#define IS(name) (!strcmp(way, name))
#define MIB (1 << 20)

static void *burn(void *milliseconds) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < (long)milliseconds);
    return NULL;
}

static void *rest(void *unused) {
    for (int left = 30; left;) left = sleep(left);
    exit(0);
}

static void *hang_up(void *unused) {
    usleep(2000);
    close(1);
    return rest(NULL);
}

static pthread_t start(void *(*work)(void *), long argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, (void *)argument)) exit(99);
    return thread;
}

// Returns whether it has answered the turn.
int misbehave(const char *way, const char *detail) {
    static char block[MIB];
    if (IS("loop")) burn((void *)30000);
    if (IS("stubborn_loop")) signal(SIGUSR2, SIG_IGN), burn((void *)30000);
    if (IS("sleeper")) rest(NULL);
    if (IS("busy_thread")) pthread_join(start(burn, 30000), NULL);
    if (IS("brief_threads"))
        for (int n = 0; n < 3000; n++) pthread_join(start(burn, 2), NULL);
    if (IS("background")) start(burn, 5000);
    if (IS("some_threads"))
        for (int n = 0; n < 20; n++) start(rest, 0);
    if (IS("many_threads")) {
        for (int n = 0; n < 100; n++) start(rest, 0);
        rest(NULL);
    }
    if (IS("main_thread_ends")) start(rest, 0), pthread_exit(NULL);
    if (IS("hangs_up_without_main_thread")) start(hang_up, 0), pthread_exit(NULL);
    if (IS("reserves") && mmap(0, 8192L * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) == MAP_FAILED)
        exit(99);
    if (IS("memory_hog")) {
        volatile char *memory = malloc(200 * MIB);
        for (int at = 0; at < 200 * MIB; at += 4096) memory[at] = 1;
        rest(NULL);
    }
    if (IS("disk_hog")) {
        FILE *files[] = {fopen("a", "w"), fopen("b", "w")};
        for (int n = 0; n < 80; n++) fwrite(block, 1, MIB, files[n % 2]);
        rest(NULL);
    }
    if (IS("exit")) fputs("last words\n", stderr), exit(3);
    if (IS("segfault")) raise(SIGSEGV);
    if (IS("kills_itself")) kill(getpid(), SIGKILL);
    if (IS("hangs_up")) hang_up(NULL);
    if (IS("flood")) for (int n = 0; n < 100; n++) fwrite(memset(block, 'x', MIB), 1, MIB, stdout);
    if (IS("empty_lines")) fwrite(memset(block, '\n', MIB), 1, MIB, stdout);
    if (IS("unflushed")) return puts("fire 0 0"), 1;
    if (IS("unended")) return fputs("fire 0 0", stdout), fflush(stdout), 1;
    if (IS("says")) return puts(detail), fflush(stdout), 1;
    return 0;
}
