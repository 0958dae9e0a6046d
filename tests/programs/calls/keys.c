/* Keys are added only to this process's own keyring, which ends with it. */
#include <linux/keyctl.h>
#include <sys/uio.h>

#include "expect.h"

enum {
	STALE = 0x5a5a,
	NO_KEY = -99,
};

static void contents(long key)
{
	char buffer[64];

	TRACED(keyctl, KEYCTL_UPDATE, key, "other", 5, STALE);
	EXPECT("option: UPDATE, arg2: %ld, arg3: \"other\", arg4: 5", key);
	TRACED(keyctl, KEYCTL_READ, key, buffer, sizeof(buffer));
	EXPECT("option: READ, arg2: %ld, arg3: \"other\", arg4: 64", key);
	TRACED(keyctl, KEYCTL_READ, key, buffer, 2);
	EXPECT("option: READ, arg2: %ld, arg3: %p, arg4: 2", key, buffer);
	TRACED(keyctl, KEYCTL_DESCRIBE, key, buffer, sizeof(buffer));
	EXPECT("option: DESCRIBE, arg2: %ld, arg3: \"%s\", arg4: 64", key, buffer);
	TRACED(keyctl, KEYCTL_REVOKE, key, STALE, STALE, STALE);
	EXPECT("option: REVOKE, arg2: %ld", key);
}

static void management(void)
{
	struct iovec payload = { "ab", 2 };

	TRACED(keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_THREAD_KEYRING, 0);
	EXPECT("option: GET_KEYRING_ID, arg2: THREAD_KEYRING, arg3: 0");
	TRACED(keyctl, KEYCTL_SET_REQKEY_KEYRING, KEY_REQKEY_DEFL_NO_CHANGE);
	EXPECT("option: SET_REQKEY_KEYRING, arg2: NO_CHANGE");
	TRACED(keyctl, KEYCTL_CHOWN, NO_KEY, 0, -1);
	EXPECT("option: CHOWN, arg2: -99, arg3: 0, arg4: -1");
	TRACED(keyctl, KEYCTL_SETPERM, NO_KEY, 0x01020040);
	EXPECT("option: SETPERM, arg2: -99, arg3: POS_VIEW|USR_READ|0x40");
	TRACED(keyctl, KEYCTL_SEARCH, KEY_SPEC_PROCESS_KEYRING, "user", "missing", 0);
	EXPECT("option: SEARCH, arg2: PROCESS_KEYRING, arg3: \"user\", arg4: \"missing\", arg5: 0");
	TRACED(keyctl, KEYCTL_MOVE, NO_KEY, NO_KEY, KEY_SPEC_THREAD_KEYRING, KEYCTL_MOVE_EXCL);
	EXPECT("option: MOVE, arg2: -99, arg3: -99, arg4: THREAD_KEYRING, arg5: EXCL");
	TRACED(keyctl, KEYCTL_INSTANTIATE_IOV, NO_KEY, &payload, 1, 0);
	EXPECT("option: INSTANTIATE_IOV, arg2: -99, arg3: [{ iov_base: \"ab\", iov_len: 2 }], "
	       "arg4: 1, arg5: 0");
	TRACED(keyctl, 999, 1, 2, 3, 4);
	EXPECT("option: 999, arg2: 0x1, arg3: 0x2, arg4: 0x3, arg5: 0x4");
}

static void cryptography(void)
{
	struct keyctl_dh_params secret = { .priv = NO_KEY, .prime = NO_KEY, .base = NO_KEY };
	struct keyctl_kdf_params derivation = { "sha256", "salt", 4, { 0 } };
	struct keyctl_pkey_params sizes = { .key_id = NO_KEY, .in_len = 3, .in2_len = 2 };
	unsigned char features[2];

	TRACED(keyctl, KEYCTL_DH_COMPUTE, &secret, NULL, 0, &derivation);
	EXPECT("option: DH_COMPUTE, arg2: { private: -99, prime: -99, base: -99 }, "
	       "arg5: { hashname: \"sha256\", otherinfo: \"salt\", otherinfolen: 4 }");
	TRACED(keyctl, KEYCTL_PKEY_VERIFY, &sizes, "enc=raw", 0x1000, 0x2000);
	EXPECT("option: PKEY_VERIFY, arg2: { key_id: -99, in_len: 3, in2_len: 2 }, "
	       "arg3: \"enc=raw\", arg4: 0x1000, arg5: 0x2000");
	if (TRACED(keyctl, KEYCTL_CAPABILITIES, features, 1) > 0)
		EXPECT("option: CAPABILITIES, arg2: { caps0: CAPABILITIES|<*>MOVE }, arg3: 1");
	else
		EXPECT("option: CAPABILITIES, arg2: %p, arg3: 1", features);
}

int main(void)
{
	void *nowhere = unmapped();
	long key = TRACED(add_key, "user", "name", "value", 5, KEY_SPEC_PROCESS_KEYRING);

	EXPECT("_type: \"user\", _description: \"name\", _payload: \"value\", plen: 5, "
	       "ringid: PROCESS_KEYRING");
	TRACED(request_key, "user", "name", NULL, 0);
	EXPECT("_type: \"user\", _description: \"name\", destringid: 0");
	TRACED(add_key, nowhere, NULL, nowhere, 1, NO_KEY);
	EXPECT("_type: %p, _payload: %p, plen: 1, ringid: -99", nowhere, nowhere);
	if (key > 0)
		contents(key);
	management();
	cryptography();
	return 0;
}
