package org.shardscope.collations.server;

import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.shardscope.collations.table.Bytes;

/**
 * Many short texts, joined into a few long ones. The server weighs a long text far faster than as many rows, and a
 * checksum of its weight string shows whether any text in that chunk needs a closer look.
 */
public final class Sweep implements AutoCloseable {
    /** It has a weight at every level, and is in no contraction. */
    public static final int SEPARATOR = '!';

    private final Server server;
    private final List<List<int[]>> chunks;
    private final List<byte[]> joined = new ArrayList<>();
    private final String table;

    public Sweep(Server server, Repertoire repertoire, List<List<int[]>> chunks) {
        this.server = server;
        this.chunks = chunks;
        for (List<int[]> chunk : chunks) {
            Bytes out = new Bytes(8 * chunk.size());
            for (int[] text : chunk) {
                for (int code : text) {
                    repertoire.encoding().write(code, out);
                }
                repertoire.encoding().write(SEPARATOR, out);
            }
            joined.add(out.toByteArray());
        }
        String column = "t TEXT CHARACTER SET " + repertoire.characterSet();
        table = server.load(column, chunks.size(), id -> Server.hex(joined.get(id)));
    }

    public static long checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    public int size() {
        return chunks.size();
    }

    public List<int[]> texts(int chunk) {
        return chunks.get(chunk);
    }

    public byte[] joined(int chunk) {
        return joined.get(chunk);
    }

    /** By chunk, the CRC-32 of its weight string. */
    public List<Long> checksums(String collation) {
        return server.list(
                "SELECT CRC32(WEIGHT_STRING(t COLLATE `%s`)) FROM %s".formatted(collation, table),
                row -> row.getLong(1));
    }

    @Override
    public void close() {
        server.drop(table);
    }
}
