/* An entry is a digest, the paths of the inputs up to an empty one, and the object. */
#include "program/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

/* FNV-1a. Whoever could make two inputs collide could as well write the program. */
typedef unsigned __int128 digest_t;
#define FIRST_DIGEST ((digest_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d)

static void digest_part(digest_t *digest, const struct buffer *part)
{
	const digest_t prime = (digest_t)1 << 88 | 0x13b;
	digest_t sum = (*digest ^ part->size) * prime;

	for (size_t i = 0; i < part->size; i++)
		sum = (sum ^ (unsigned char)part->bytes[i]) * prime;
	*digest = sum;
}

void cache_key_deinit(struct cache_key *key)
{
	buffer_deinit(&key->command);
	buffer_deinit(&key->setting);
}

/* Returns -1 unless the directory is the effective user's, and has none of the mode bits given. */
static int open_own(int parent, const char *path, mode_t forbidden)
{
	int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat status;

	if (!fstat(fd, &status) && status.st_uid == geteuid() && !(status.st_mode & forbidden))
		return fd;
	close_indirect(&fd);
	return -1;
}

static int make_own(int parent, const char *path, mode_t forbidden)
{
	mkdirat(parent, path, S_IRWXU);
	return open_own(parent, path, forbidden);
}

/* sudo may leave the variables pointing at a home whose owner must not choose what root loads. */
static int open_user_cache(void)
{
	int chosen = open_own(AT_FDCWD, getenv("XDG_CACHE_HOME") ?: "", 0);

	if (chosen >= 0)
		return chosen;

	AUTO_CLOSE int home = open_own(AT_FDCWD, getenv("HOME") ?: "", 0);
	const struct passwd *user = home < 0 ? getpwuid(geteuid()) : NULL;

	if (user)
		home = open_own(AT_FDCWD, user->pw_dir, 0);
	return make_own(home, ".cache", 0);
}

static int open_cache(void)
{
	AUTO_CLOSE int user_cache = open_user_cache();
	AUTO_CLOSE int own = make_own(user_cache, "calltap", 0);

	return make_own(own, "programs", S_IRWXG | S_IRWXO);
}

static char *entry_name(const struct cache_key *key)
{
	digest_t digest = FIRST_DIGEST;

	digest_part(&digest, &key->command);
	return format_string("%016" PRIx64, (uint64_t)(digest ^ digest >> 64));
}

/* It covers the entry itself, so a damaged one is a miss. */
static bool digest_entry(const struct cache_key *key, const struct buffer *entry, digest_t *digest,
			 size_t *object_offset)
{
	const struct buffer body = { entry->bytes + sizeof(*digest),
				     entry->size - sizeof(*digest) };
	const char *path = body.bytes, *end = body.bytes + body.size;

	*digest = FIRST_DIGEST;
	digest_part(digest, &key->command);
	digest_part(digest, &key->setting);
	digest_part(digest, &body);
	for (; memchr(path, '\0', (size_t)(end - path)) && *path; path += strlen(path) + 1) {
		AUTO_BUFFER struct buffer contents = { 0 };

		if (!read_whole_file(AT_FDCWD, path, &contents))
			return false;
		digest_part(digest, &contents);
	}
	*object_offset = (size_t)(path + 1 - entry->bytes);
	return path < end;
}

bool cache_find(const struct cache_key *key, struct buffer *object)
{
	AUTO_CLOSE int cache = open_cache();
	AUTO_FREE char *name = entry_name(key);
	AUTO_BUFFER struct buffer entry = { 0 };
	digest_t digest;
	size_t offset;

	if (!read_whole_file(cache, name, &entry) || entry.size < sizeof(digest) ||
	    !digest_entry(key, &entry, &digest, &offset) ||
	    memcmp(&digest, entry.bytes, sizeof(digest)) != 0)
		return false;
	buffer_append(object, entry.bytes + offset, entry.size - offset);
	return true;
}

/* Otherwise the compiler may have seen other contents than the digest did. */
static bool are_older(const struct buffer *inputs, struct timespec time)
{
	for (size_t at = 0; at < inputs->size; at += strlen(inputs->bytes + at) + 1) {
		struct stat status;

		if (stat(inputs->bytes + at, &status) || status.st_ctim.tv_sec > time.tv_sec ||
		    (status.st_ctim.tv_sec == time.tv_sec && status.st_ctim.tv_nsec > time.tv_nsec))
			return false;
	}
	return true;
}

void cache_store(const struct cache_key *key, const struct buffer *inputs, struct timespec start,
		 const struct buffer *object)
{
	AUTO_BUFFER struct buffer entry = { 0 };
	digest_t digest = 0;
	size_t offset;

	BUFFER_PUSH(&entry, digest);
	buffer_append(&entry, inputs->bytes, inputs->size);
	buffer_append_char(&entry, '\0');
	buffer_append(&entry, object->bytes, object->size);
	if (!digest_entry(key, &entry, &digest, &offset) || !are_older(inputs, start))
		return;
	memcpy(entry.bytes, &digest, sizeof(digest));

	AUTO_CLOSE int cache = open_cache();
	AUTO_FREE char *name = entry_name(key);
	AUTO_CLOSE int file =
		openat(cache, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (write(file, entry.bytes, entry.size) != (ssize_t)entry.size)
		unlinkat(cache, name, 0);
}
