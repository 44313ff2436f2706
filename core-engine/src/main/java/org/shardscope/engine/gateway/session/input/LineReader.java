package org.shardscope.engine.gateway.session.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Cuts the file of a LOAD DATA into lines of fields, as a server does. */
public final class LineReader {
    private static final int END = -1;
    private static final int NO_MARK = -2;
    private static final int MAX_FIELD_LENGTH = 64 << 20;
    private static final byte[] NULL_WORD = "NULL".getBytes(US_ASCII);

    /**
     * One line of the file.
     *
     * @param fields null stands for NULL; there may be fewer than were asked for
     * @param hadMore whether the rest of the line was passed over
     */
    public record Line(List<byte @Nullable []> fields, boolean hadMore) {}

    private final InputStream file;
    private final byte[] fieldEnd;
    private final byte[] lineStart;
    private final byte[] lineEnd;
    private final boolean linesEndAsFields;
    private final int quote;
    private final int escape;
    private final byte[] buffer;
    private final ByteArrayOutputStream field = new ByteArrayOutputStream();
    private int at;
    private int filled;
    private boolean lineEnded;
    private boolean sawNullEscape;

    /** The format must have passed {@link #check}. */
    public LineReader(InputStream file, LoadData.Format format) {
        this.file = file;
        fieldEnd = format.fieldEnd().bytes();
        lineStart = format.lineStart().bytes();
        linesEndAsFields =
                fieldEnd.length > 0 && Arrays.equals(fieldEnd, format.lineEnd().bytes());
        lineEnd = linesEndAsFields ? new byte[0] : format.lineEnd().bytes();
        quote = mark(format.quote());
        escape = mark(format.escape());
        buffer = new byte[(16 << 10) + fieldEnd.length + lineStart.length + lineEnd.length];
    }

    public static void check(LoadData.Format format) {
        if (format.quote().bytes().length > 1 || format.escape().bytes().length > 1) {
            throw new SqlError(ErrorCode.WRONG_FIELD_TERMINATORS, "ENCLOSED BY and ESCAPED BY take one character each");
        }
    }

    /** Whether nothing parts the fields, so that each has its column's width. */
    public static boolean hasFixedWidths(LoadData.Format format) {
        return format.fieldEnd().bytes().length == 0 && format.quote().bytes().length == 0;
    }

    private static int mark(Literal literal) {
        return literal.bytes().length == 0 ? NO_MARK : literal.bytes()[0] & 0xFF;
    }

    /** Passes over a line of {@code count} fields. Returns false at the end of the file. */
    public boolean skip(int count) throws IOException {
        if (lineEnd.length == 0) {
            // A server ignores no line whose end is that of a field.
            return !linesEndAsFields && next(count) != null;
        }
        lineEnded = false;
        finishLine();
        return peek() != END;
    }

    /** Null at the end of the file. */
    public @Nullable Line next(int count) throws IOException {
        if (!startLine()) {
            return null;
        }
        List<byte @Nullable []> fields = new ArrayList<>(count);
        while (fields.size() < count && !lineEnded && peek() != END) {
            fields.add(field());
        }
        return new Line(fields, finishLine());
    }

    /** As {@link #next(int)}, for fields of these widths in bytes. */
    public @Nullable Line next(List<Integer> widths) throws IOException {
        if (!startLine()) {
            return null;
        }
        List<byte @Nullable []> fields = new ArrayList<>(widths.size());
        for (int width : widths) {
            field.reset();
            while (field.size() < width && !lineEnded) {
                lineEnded = peek() == END || accept(lineEnd);
                if (!lineEnded) {
                    append(take());
                }
            }
            if (field.size() > 0) {
                fields.add(field.toByteArray());
            }
        }
        return new Line(fields, finishLine());
    }

    private boolean startLine() throws IOException {
        lineEnded = false;
        while (lineStart.length > 0 && !accept(lineStart) && peek() != END) {
            take();
        }
        return peek() != END;
    }

    private byte @Nullable [] field() throws IOException {
        field.reset();
        sawNullEscape = false;
        boolean quoted = peek() == quote;
        if (quoted) {
            field.write(take());
        }
        while (quoted ? peek() != END : !acceptFieldEnd()) {
            int next = take();
            if (!quoted || next != quote) {
                append(next);
            } else if (peek() == quote) {
                field.write(take());
            } else if (acceptFieldEnd()) {
                return value(Arrays.copyOfRange(field.toByteArray(), 1, field.size()), false);
            } else {
                field.write(next);
            }
        }
        return value(field.toByteArray(), quote != NO_MARK);
    }

    private byte @Nullable [] value(byte[] bytes, boolean mayBeNullWord) {
        return (bytes.length == 1 && sawNullEscape) || (mayBeNullWord && Arrays.equals(bytes, NULL_WORD))
                ? null
                : bytes;
    }

    private boolean acceptFieldEnd() throws IOException {
        lineEnded = peek() == END || accept(lineEnd);
        return lineEnded || accept(fieldEnd);
    }

    private void append(int next) throws IOException {
        if (field.size() >= MAX_FIELD_LENGTH) {
            throw SqlError.general(
                    "A field of the file is longer than 'max_allowed_packet' bytes. Check its terminators and quotes");
        }
        // Where one character is both the quote and the escape, it escapes only itself.
        if (next != escape || peek() == END || (escape == quote && peek() != escape)) {
            field.write(next);
            return;
        }
        int escaped = take();
        sawNullEscape |= escaped == 'N';
        field.write(
                switch (escaped) {
                    case 'n' -> '\n';
                    case 't' -> '\t';
                    case 'r' -> '\r';
                    case 'b' -> '\b';
                    case '0' -> 0;
                    case 'Z' -> 0x1A;
                    default -> escaped;
                });
    }

    /** Returns whether anything was left of the line. */
    private boolean finishLine() throws IOException {
        boolean any = false;
        while (!lineEnded && lineEnd.length > 0 && peek() != END && !accept(lineEnd)) {
            any = true;
            if (take() == escape) {
                take();
            }
        }
        return any;
    }

    private boolean accept(byte[] mark) throws IOException {
        boolean found = mark.length > 0
                && has(mark.length)
                && buffer[at] == mark[0]
                && Arrays.equals(buffer, at, at + mark.length, mark, 0, mark.length);
        at += found ? mark.length : 0;
        return found;
    }

    private int peek() throws IOException {
        return has(1) ? buffer[at] & 0xFF : END;
    }

    private int take() throws IOException {
        return has(1) ? buffer[at++] & 0xFF : END;
    }

    private boolean has(int count) throws IOException {
        if (filled - at < count) {
            System.arraycopy(buffer, at, buffer, 0, filled - at);
            filled -= at;
            at = 0;
            filled += file.readNBytes(buffer, filled, buffer.length - filled);
        }
        return filled - at >= count;
    }
}
