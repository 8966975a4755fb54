// The SHA-256 (FIPS 180-4) of a soup's seed, which is the inbox's prefix and then a number in decimal.

#import search/arena

const FIRST_STATE = array<u32, 8>(
    0x6a09e667u, 0xbb67ae85u, 0x3c6ef372u, 0xa54ff53au, 0x510e527fu, 0x9b05688cu, 0x1f83d9abu, 0x5be0cd19u,
);

const ROUND_CONSTANTS = array<u32, 64>(
    0x428a2f98u, 0x71374491u, 0xb5c0fbcfu, 0xe9b5dba5u, 0x3956c25bu, 0x59f111f1u, 0x923f82a4u, 0xab1c5ed5u,
    0xd807aa98u, 0x12835b01u, 0x243185beu, 0x550c7dc3u, 0x72be5d74u, 0x80deb1feu, 0x9bdc06a7u, 0xc19bf174u,
    0xe49b69c1u, 0xefbe4786u, 0x0fc19dc6u, 0x240ca1ccu, 0x2de92c6fu, 0x4a7484aau, 0x5cb0a9dcu, 0x76f988dau,
    0x983e5152u, 0xa831c66du, 0xb00327c8u, 0xbf597fc7u, 0xc6e00bf3u, 0xd5a79147u, 0x06ca6351u, 0x14292967u,
    0x27b70a85u, 0x2e1b2138u, 0x4d2c6dfcu, 0x53380d13u, 0x650a7354u, 0x766a0abbu, 0x81c2c92eu, 0x92722c85u,
    0xa2bfe8a1u, 0xa81a664bu, 0xc24b8b70u, 0xc76c51a3u, 0xd192e819u, 0xd6990624u, 0xf40e3585u, 0x106aa070u,
    0x19a4c116u, 0x1e376c08u, 0x2748774cu, 0x34b0bcb5u, 0x391c0cb3u, 0x4ed8aa4au, 0x5b9cca4fu, 0x682e6ff3u,
    0x748f82eeu, 0x78a5636fu, 0x84c87814u, 0x8cc70208u, 0x90befffau, 0xa4506cebu, 0xbef9a3f7u, 0xc67178f2u,
);

fn rotated(word: u32, by: u32) -> u32 {
    return (word >> by) | (word << (32u - by));
}

fn compressed(state: array<u32, 8>, block: array<u32, 16>) -> array<u32, 8> {
    var w = block;
    var s = state;
    for (var round = 0u; round < 64u; round++) {
        if round >= 16u {
            let early = w[(round + 1u) % 16u];
            let late = w[(round + 14u) % 16u];
            w[round % 16u] += w[(round + 9u) % 16u] + (rotated(early, 7u) ^ rotated(early, 18u) ^ (early >> 3u))
                + (rotated(late, 17u) ^ rotated(late, 19u) ^ (late >> 10u));
        }
        let first = s[7] + (rotated(s[4], 6u) ^ rotated(s[4], 11u) ^ rotated(s[4], 25u)) + ((s[4] & s[5]) ^ (~s[4] & s[6]))
            + ROUND_CONSTANTS[round] + w[round % 16u];
        let second = (rotated(s[0], 2u) ^ rotated(s[0], 13u) ^ rotated(s[0], 22u))
            + ((s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]));
        s = array(first + second, s[0], s[1], s[2], s[3] + first, s[4], s[5], s[6]);
    }
    for (var word = 0u; word < 8u; word++) {
        s[word] += state[word];
    }
    return s;
}

fn digest_of(number: u32) -> array<u32, 8> {
    // The value of the next digit's place.
    var place = 1u;
    var bytes = inbox.prefix_bytes + 1u;
    while number / place >= 10u || bytes < inbox.prefix_bytes + inbox.least_digits {
        place *= 10u;
        bytes++;
    }
    var state = FIRST_STATE;
    let blocks = (bytes + 8u) / 64u + 1u;
    for (var first = 0u; first < 64u * blocks; first += 64u) {
        var block = array<u32, 16>();
        for (var at = first; at < min(first + 64u, bytes + 1u); at++) {
            var byte = 0x80u;
            if at < inbox.prefix_bytes {
                byte = (inbox.prefix[at / 4u] >> (8u * (at % 4u))) & 0xffu;
            } else if at < bytes {
                byte = 0x30u + number / place % 10u;
                place /= 10u;
            }
            block[at % 64u / 4u] |= byte << (24u - 8u * (at % 4u));
        }
        if first + 64u == 64u * blocks { block[15] = 8u * bytes; }
        state = compressed(state, block);
    }
    return state;
}
