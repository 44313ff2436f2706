package org.shardscope.collations.table;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A table as it is stored.
 *
 * @param base the table that this one differs from, or an empty string
 * @param runs entries in code order, which replace the base's
 * @param contractions entries for sequences of codes, added to the base's
 */
public record TableFile(String base, List<Run> runs, List<Contraction> contractions) {
    private static final int FORMAT_VERSION = 1;

    /** One entry for the codes from {@code start} up to, but not including, {@code end}. */
    public record Run(int start, int end, Entry entry) {}

    public record Contraction(List<Integer> codes, Entry entry) {}

    public static TableFile read(DataInputStream in) throws IOException {
        int version = in.readInt();
        if (version != FORMAT_VERSION) {
            throw new IOException("table format " + version + " is not format " + FORMAT_VERSION);
        }
        String base = in.readUTF();
        List<Run> runs = new ArrayList<>();
        for (int left = in.readInt(), end = 0; left > 0; left--) {
            int start = end + in.readInt();
            end = start + in.readInt();
            runs.add(new Run(start, end, readEntry(in)));
        }
        List<Contraction> contractions = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            List<Integer> codes = new ArrayList<>();
            for (int length = in.readUnsignedByte(); length > 0; length--) {
                codes.add(in.readInt());
            }
            contractions.add(new Contraction(codes, readEntry(in)));
        }
        return new TableFile(base, runs, contractions);
    }

    public void write(DataOutputStream out) throws IOException {
        out.writeInt(FORMAT_VERSION);
        out.writeUTF(base);
        out.writeInt(runs.size());
        int end = 0;
        for (Run run : runs) {
            out.writeInt(run.start - end);
            out.writeInt(run.end - run.start);
            writeEntry(run.entry, out);
            end = run.end;
        }
        out.writeInt(contractions.size());
        for (Contraction contraction : contractions) {
            out.writeByte(contraction.codes.size());
            for (int code : contraction.codes) {
                out.writeInt(code);
            }
            writeEntry(contraction.entry, out);
        }
    }

    private static Entry readEntry(DataInputStream in) throws IOException {
        int[] weights = new int[in.readUnsignedByte()];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = in.readInt();
        }
        return new Entry(weights);
    }

    private static void writeEntry(Entry entry, DataOutputStream out) throws IOException {
        out.writeByte(entry.weights.length);
        for (int weight : entry.weights) {
            out.writeInt(weight);
        }
    }
}
