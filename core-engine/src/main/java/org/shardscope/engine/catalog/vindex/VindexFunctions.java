package org.shardscope.engine.catalog.vindex;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The digests that vindexes are made of. They spread keys and protect nothing. */
final class VindexFunctions {
    private static final ThreadLocal<Cipher> ENCRYPT = ThreadLocal.withInitial(() -> cipher(Cipher.ENCRYPT_MODE));
    private static final ThreadLocal<Cipher> DECRYPT = ThreadLocal.withInitial(() -> cipher(Cipher.DECRYPT_MODE));

    private VindexFunctions() {}

    /** The low {@code width} bytes of a number. */
    static byte[] bigEndian(long number, int width) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[width - 1 - i] = (byte) (number >>> (Byte.SIZE * i));
        }
        return bytes;
    }

    static byte[] des(long number) {
        return ENCRYPT.get().update(bigEndian(number, Long.BYTES));
    }

    static long reverseDes(byte[] block) {
        return ByteBuffer.wrap(DECRYPT.get().update(block)).getLong();
    }

    static byte[] xxhash(byte[] bytes) {
        return bigEndian(Long.reverseBytes(Hashing.xxh64().hashBytesToLong(bytes)), Long.BYTES);
    }

    static byte[] md5(byte[] bytes) {
        try {
            return MessageDigest.getInstance("MD5").digest(bytes);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Cipher cipher(int mode) {
        try {
            Cipher cipher = Cipher.getInstance("DES/ECB/NoPadding");
            cipher.init(mode, new SecretKeySpec(new byte[Long.BYTES], "DES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
