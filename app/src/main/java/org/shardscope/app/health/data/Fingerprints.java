package org.shardscope.app.health.data;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;

/**
 * Finds the keys that occur twice among more than memory holds. What goes to disk is 8 bytes for each, hashed under a
 * secret that is never stored, so it tells nothing of the values.
 */
final class Fingerprints implements AutoCloseable {
    private static final int IN_MEMORY = 1 << 21;

    private final SecureRandom random = new SecureRandom();
    private final HashFunction hash = Hashing.sipHash24(random.nextLong(), random.nextLong());
    private final int capacity;
    private long[] held = new long[16];
    private int size;
    private @Nullable Path folder;

    Fingerprints() {
        this(IN_MEMORY);
    }

    Fingerprints(int capacity) {
        this.capacity = capacity;
    }

    /** The keys of different indexes never meet. */
    long of(int index, ByteBuffer key) {
        return hash.hashBytes(key.duplicate()).asLong() + index;
    }

    void add(long fingerprint) throws IOException {
        if (size == capacity) {
            spill();
        } else if (size == held.length) {
            held = Arrays.copyOf(held, size * 2);
        }
        held[size++] = fingerprint;
    }

    /** Into a file for each first byte. */
    private void spill() throws IOException {
        if (folder == null) {
            folder = Files.createTempDirectory("shardscope-health");
        }
        Arrays.sort(held, 0, size);
        for (int start = 0, end = 0; start < size; start = end) {
            while (end < size && held[end] >>> 56 == held[start] >>> 56) {
                end++;
            }
            ByteBuffer bytes = ByteBuffer.allocate((end - start) * Long.BYTES);
            bytes.asLongBuffer().put(held, start, end - start);
            Files.write(
                    folder.resolve(Long.toString(held[start] >>> 56)),
                    bytes.array(),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
        size = 0;
    }

    /** At most so many of those that were added more than once. */
    Set<Long> repeated(int most) throws IOException {
        Set<Long> repeated = new HashSet<>();
        Path spilled = folder;
        if (spilled == null) {
            collect(Arrays.copyOf(held, size), repeated, most);
            return repeated;
        }
        spill();
        for (Path file : MoreFiles.listFiles(spilled)) {
            LongBuffer stored = ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer();
            long[] part = new long[stored.remaining()];
            stored.get(part);
            collect(part, repeated, most);
        }
        return repeated;
    }

    private static void collect(long[] part, Set<Long> repeated, int most) {
        Arrays.sort(part);
        for (int i = 1; i < part.length && repeated.size() < most; i++) {
            if (part[i] == part[i - 1]) {
                repeated.add(part[i]);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (folder != null) {
            Folders.delete(folder);
        }
    }
}
