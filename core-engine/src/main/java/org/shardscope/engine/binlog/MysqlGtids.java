package org.shardscope.engine.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.PayloadWriter;

/** The binary forms of MySQL's GTIDs. Tags came with 8.3, in forms of their own. */
final class MysqlGtids {
    private static final long TAGGED_FORMAT = 1L << 56 | 1;

    private MysqlGtids() {}

    static GtidSet read(PayloadReader event) {
        return GtidSet.ofMySql(uuid(event.skip(1).bytes(16)), event.fixed(8));
    }

    /** Its fields are numbered, and every number in it has a variable length, even each byte of the UUID. */
    static GtidSet readTagged(PayloadReader event) {
        // The format's version, the size, the last needed field, the flags with their field number, and the next one.
        for (int skipped = 0; skipped < 6; skipped++) {
            variable(event);
        }
        byte[] server = new byte[16];
        for (int i = 0; i < server.length; i++) {
            server[i] = (byte) variable(event);
        }
        // The lowest bit is the sign.
        long number = variable(event.skip(1)) >>> 1;
        String tag = new String(event.bytes(variable(event.skip(1))), US_ASCII);
        return GtidSet.ofMySql(uuid(server) + (tag.isEmpty() ? "" : ":" + tag), number);
    }

    /** As many bytes follow the first as it has ones at its low end. */
    private static long variable(PayloadReader in) {
        int first = in.int1();
        int more = Integer.numberOfTrailingZeros(~first);
        return more == 8 ? in.fixed(8) : in.fixed(more) << (7 - more) | first >>> (more + 1);
    }

    private static String uuid(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong()).toString();
    }

    /** The form that COM_BINLOG_DUMP_GTID takes. */
    static byte[] encode(GtidSet gtids) {
        long count = gtids.sources().size();
        boolean tagged = gtids.sources().keySet().stream().anyMatch(source -> source.contains(":"));
        PayloadWriter out = new PayloadWriter().fixed(tagged ? TAGGED_FORMAT | count << 8 : count, 8);
        gtids.sources().forEach((source, numbers) -> {
            String[] parts = source.split(":", 2);
            out.bytes(HexFormat.of().parseHex(parts[0].replace("-", "")));
            if (tagged) {
                byte[] tag = (parts.length > 1 ? parts[1] : "").getBytes(US_ASCII);
                out.int1(tag.length << 1).bytes(tag);
            }
            out.fixed(numbers.asRanges().size(), 8);
            numbers.asRanges()
                    .forEach(range -> out.fixed(range.lowerEndpoint(), 8).fixed(range.upperEndpoint(), 8));
        });
        return out.toByteArray();
    }
}
