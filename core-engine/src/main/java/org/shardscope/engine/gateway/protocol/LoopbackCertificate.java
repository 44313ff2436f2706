package org.shardscope.engine.gateway.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.Arrays;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/** A self-signed X.509 certificate (RFC 5280) for localhost and 127.0.0.1. The JDK has no public way to make one. */
final class LoopbackCertificate {
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OCTET_STRING = 0x04;
    private static final int OBJECT_ID = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;
    private static final int VERSION = 0xA0;
    private static final int EXTENSIONS = 0xA3;

    private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";
    private static final String SUBJECT_ALTERNATIVE_NAME = "551d11";

    private LoopbackCertificate() {}

    static byte[] sign(KeyPair keys) throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, objectId(ECDSA_WITH_SHA256));
        byte[] name = new X500Principal("CN=127.0.0.1, O=Shardscope").getEncoded();
        byte[] hosts = der(SEQUENCE, der(DNS_NAME, ascii("localhost")), der(IP_ADDRESS, new byte[] {127, 0, 0, 1}));
        byte[] body = der(
                SEQUENCE,
                der(VERSION, der(INTEGER, new byte[] {2})),
                der(INTEGER, new BigInteger(120, new SecureRandom()).toByteArray()),
                algorithm,
                name,
                der(SEQUENCE, der(UTC_TIME, ascii("200101000000Z")), der(GENERALIZED_TIME, ascii("99991231235959Z"))),
                name,
                keys.getPublic().getEncoded(),
                der(
                        EXTENSIONS,
                        der(SEQUENCE, der(SEQUENCE, objectId(SUBJECT_ALTERNATIVE_NAME), der(OCTET_STRING, hosts)))));
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(body);
        return der(SEQUENCE, body, algorithm, der(BIT_STRING, new byte[1], signature.sign()));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] objectId(String hex) {
        return der(OBJECT_ID, HexFormat.of().parseHex(hex));
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
