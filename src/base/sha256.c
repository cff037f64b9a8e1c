#include "base/sha256.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

/* Nettle uses the processor's SHA instructions; with GLib's checksum, hashing takes longer than parsing. */
Sha256 sha256_of_pieces(const Piece *pieces, size_t count) {
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
        if (piece->count > 0)
            sha256_update(&state, piece->count, piece->bytes);
    sha256_digest(&state, sizeof digest, digest);
    Sha256 hash = {{0}};
    base16_encode_update(hash.hex, sizeof digest, digest);
    return hash;
}

Sha256 sha256_of(const void *bytes, size_t count) {
    return sha256_of_pieces(&(Piece){bytes, count}, 1);
}
