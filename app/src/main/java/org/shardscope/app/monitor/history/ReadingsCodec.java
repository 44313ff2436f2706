package org.shardscope.app.monitor.history;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.client.throttler.AppRule;

/** The stored form of one subject's readings. Figures are kept to single precision. */
final class ReadingsCodec {
    private static final int GAP_BITS = 0x1F;
    private static final int UNKNOWN = 0;
    private static final int ZERO = 0x20;
    private static final int CONSTANT = 0x40;
    private static final int RANGE = 0x60;

    private static final int OVER = 0;
    private static final int RULE = 1;
    private static final int FIRST_OTHER = 2;
    private static final int STALL = 100;
    private static final List<Reason.Other> OTHERS =
            List.of(Reason.Other.IDLE_HEARTBEAT, Reason.Other.UNMEASURED, Reason.Other.BRIEF);

    /** Apps name themselves, at any length and in any number. */
    private static final int LONGEST_NAME = 200;

    private static final int MOST_REASONS = 50;

    interface MeasureIds {
        int of(Measure measure) throws SQLException, IOException;
    }

    private ReadingsCodec() {}

    static byte[] encode(Readings readings, MeasureIds ids) throws IOException, SQLException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeShort(readings.figures().size());
        for (Map.Entry<Measure, Figure> entry : readings.figures().entrySet()) {
            out.writeShort(ids.of(entry.getKey()));
            write(entry.getValue(), out);
        }
        List<Reason> reasons = readings.reasons().stream()
                .sorted(Comparator.comparing(reason -> !reason.refused()))
                .limit(MOST_REASONS)
                .toList();
        out.writeByte(reasons.size());
        for (Reason reason : reasons) {
            write(reason, out);
        }
        return bytes.toByteArray();
    }

    static Readings decode(byte[] bytes, Map<Integer, Measure> measures, Predicate<Measure> wanted) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        Map<Measure, Figure> figures = new HashMap<>();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            Measure measure = measures.get(in.readUnsignedShort());
            Figure figure = readFigure(in);
            if (measure != null && wanted.test(measure)) {
                figures.put(measure, figure);
            }
        }
        List<Reason> reasons = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            reasons.add(new Reason(in.readUTF(), in.readBoolean(), readCause(in)));
        }
        return new Readings(figures, reasons);
    }

    private static void write(Figure figure, DataOutput out) throws IOException {
        int form = !figure.known()
                ? UNKNOWN
                : figure.low() != figure.high() ? RANGE : figure.high() == 0 ? ZERO : CONSTANT;
        out.writeByte(form | figure.gapBits());
        if (form == RANGE) {
            out.writeFloat((float) figure.low());
            out.writeFloat((float) figure.mean());
        }
        if (form == RANGE || form == CONSTANT) {
            out.writeFloat((float) figure.high());
        }
    }

    private static Figure readFigure(DataInput in) throws IOException {
        int head = in.readUnsignedByte();
        int form = head & ~GAP_BITS;
        if (form == RANGE) {
            return new Figure(in.readFloat(), in.readFloat(), in.readFloat(), head & GAP_BITS);
        }
        double value = form == CONSTANT ? in.readFloat() : form == ZERO ? 0 : Double.NaN;
        return new Figure(value, value, value, head & GAP_BITS);
    }

    private static void write(Reason reason, DataOutput out) throws IOException {
        writeName(reason.app(), out);
        out.writeBoolean(reason.refused());
        switch (reason.cause()) {
            case Reason.Over over -> {
                out.writeByte(OVER);
                writeName(over.metric(), out);
                out.writeDouble(over.value());
                out.writeDouble(over.threshold());
                writeName(over.tablet(), out);
            }
            case Reason.Rule(AppRule rule) -> {
                out.writeByte(RULE);
                writeName(rule.app(), out);
                out.writeDouble(rule.ratio());
                out.writeLong(rule.expires().toEpochMilli());
            }
            case Reason.Stall stall -> {
                out.writeByte(STALL);
                writeName(stall.tablet(), out);
                out.writeUTF(stall.kind().name());
                out.writeUTF(stall.error());
            }
            case Reason.Other other -> out.writeByte(FIRST_OTHER + OTHERS.indexOf(other));
        }
    }

    private static Reason.Cause readCause(DataInput in) throws IOException {
        int form = in.readUnsignedByte();
        return switch (form) {
            case OVER -> new Reason.Over(in.readUTF(), in.readDouble(), in.readDouble(), in.readUTF());
            case RULE ->
                new Reason.Rule(new AppRule(in.readUTF(), in.readDouble(), Instant.ofEpochMilli(in.readLong()), false));
            case STALL -> new Reason.Stall(in.readUTF(), Reason.Stall.Kind.valueOf(in.readUTF()), in.readUTF());
            default -> OTHERS.get(form - FIRST_OTHER);
        };
    }

    private static void writeName(String name, DataOutput out) throws IOException {
        out.writeUTF(name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "…" : name);
    }
}
