import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Wraps a PNG of 256 by 256 pixels in the icon formats of Windows and macOS. */
final class Icons {
    private Icons() {}

    static byte[] ico(byte[] png) {
        int header = 22;
        return ByteBuffer.allocate(header + png.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {0, 0, 1, 0, 1, 0}) // An icon with one image.
                .put(new byte[] {0, 0, 0, 0, 1, 0, 32, 0}) // 0 stands for 256 pixels; one plane of 32 bits.
                .putInt(png.length)
                .putInt(header)
                .put(png)
                .array();
    }

    static byte[] icns(byte[] png) {
        int header = 8;
        return ByteBuffer.allocate(2 * header + png.length)
                .put("icns".getBytes(US_ASCII))
                .putInt(2 * header + png.length)
                .put("ic08".getBytes(US_ASCII))
                .putInt(header + png.length)
                .put(png)
                .array();
    }
}
