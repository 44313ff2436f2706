package org.shardscope.engine.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Optional;
import org.shardscope.engine.value.SqlText;

/** The challenge-response schemes by which a client proves that it knows a password. */
public enum AuthMethod {
    NATIVE("mysql_native_password", "SHA-1"),
    CACHING_SHA2("caching_sha2_password", "SHA-256");

    public static final int NONCE_LENGTH = 20;
    /** What a caching_sha2_password server sends when the proof was enough. */
    public static final int FAST_AUTH_SUCCESS = 3;

    private final String pluginName;
    private final String algorithm;

    AuthMethod(String pluginName, String algorithm) {
        this.pluginName = pluginName;
        this.algorithm = algorithm;
    }

    public static Optional<AuthMethod> named(String pluginName) {
        return Arrays.stream(values())
                .filter(method -> method.pluginName.equals(pluginName))
                .findFirst();
    }

    public String pluginName() {
        return pluginName;
    }

    public byte[] proof(String password, byte[] nonce) {
        if (password.isEmpty()) {
            return new byte[0];
        }
        byte[] hash = digest(SqlText.encode(password));
        byte[] stored = digest(hash);
        return xor(hash, this == NATIVE ? digest(nonce, stored) : digest(stored, nonce));
    }

    /** Masks {@code data} with {@code mask}, repeated as needed. */
    static byte[] xor(byte[] data, byte[] mask) {
        byte[] result = new byte[data.length];
        for (int i = 0; i < data.length; i++) {
            result[i] = (byte) (data[i] ^ mask[i % mask.length]);
        }
        return result;
    }

    private byte[] digest(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
