/* Preloaded to stand in for file systems that tests cannot mount.
 *
 * FAIL_CLOSE=TEXT   closing a file that holds TEXT loses half of it, as under a quota on NFS
 * FAIL_RENAME=1     no file can be replaced, as if each were a bind mount
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int loses_data(int descriptor) {
    const char* wanted = getenv("FAIL_CLOSE");
    if (wanted == NULL || (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) return 0;
    const off_t size = lseek(descriptor, 0, SEEK_END);
    if (size <= 0) return 0;

    char path[64];
    char start[256] = {0};
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    const int reader = open(path, O_RDONLY);
    const int holds_text = read(reader, start, sizeof start - 1) > 0 && strstr(start, wanted);
    syscall(SYS_close, reader);
    return holds_text && ftruncate(descriptor, size / 2) == 0;
}

int close(int descriptor) {
    const int fails = loses_data(descriptor);
    const long result = syscall(SYS_close, descriptor);
    if (fails) errno = EDQUOT;
    return fails ? -1 : (int)result;
}

int rename(const char* from, const char* to) {
    if (getenv("FAIL_RENAME") == NULL) return renameat(AT_FDCWD, from, AT_FDCWD, to);
    errno = EBUSY;
    return -1;
}
