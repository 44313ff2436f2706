package org.shardscope.app.bulk.load;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A file whose format and columns have been found, and which can be read again and again. */
final class ImportSource {
    /** No text has half a pair, so bytes that cannot be read are found in their cell. */
    private static final String UNREADABLE = "\uDC00";

    private static final int PEEKED_CHARS = 256;

    private final Path path;
    private final Charset encoding;
    private final List<Object> version;
    private final Optional<DelimitedFile.Layout> layout;
    private final List<String> names;

    /** A byte order mark overrules {@code encoding}. */
    ImportSource(Path path, Charset encoding, Predicate<String> isColumn) throws IOException {
        this.path = path;
        this.encoding = encoding;
        version = version();
        String start;
        try (BufferedReader text = text()) {
            char[] first = new char[PEEKED_CHARS];
            start = CharMatcher.whitespace().removeFrom(new String(first, 0, Math.max(0, text.read(first))));
        }
        if (start.startsWith("PK\3\4") || start.chars().limit(4).anyMatch(c -> c == 0)) {
            throw new IOException(
                    "The file is not text, or is UTF-16 with no byte order mark. Save a workbook as CSV.");
        }
        String name =
                String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT).replace(".gz", "");
        if ((!start.isEmpty() && Stream.of(".json", ".jsonl", ".ndjson").anyMatch(name::endsWith))
                || start.startsWith("{")
                || start.startsWith("[{")
                || start.equals("[]")) {
            layout = Optional.empty();
            names = JsonRowFile.keysOf(this::text);
        } else {
            try (BOMInputStream bytes = bytes()) {
                layout = Optional.of(DelimitedFile.Layout.of(this::text, bytes.hasBOM(), isColumn));
            }
            names = layout.get().names();
        }
    }

    private List<Object> version() throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        if (!file.isRegularFile()) {
            throw new IOException(
                    path + " is not a file that can be read twice: once to check it, and once to load it.");
        }
        return List.of(file.size(), file.lastModifiedTime());
    }

    boolean isUnchanged() throws IOException {
        return version().equals(version);
    }

    Charset encoding() {
        return encoding;
    }

    List<String> names() {
        return names;
    }

    RowFile rows() throws IOException {
        return layout.isPresent() ? new DelimitedFile(this::text, layout.get()) : new JsonRowFile(this::text, names);
    }

    private BOMInputStream bytes() throws IOException {
        InputStream file = Files.newInputStream(path);
        return BOMInputStream.builder()
                .setInputStream(
                        path.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPInputStream(file) : file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
    }

    private BufferedReader text() throws IOException {
        BOMInputStream bytes = bytes();
        return new BufferedReader(new InputStreamReader(
                bytes,
                (bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNREADABLE)));
    }
}
