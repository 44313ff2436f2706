package org.shardscope.app.collation.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.collations.CharacterSet;

/** UTF-8 lines. Each is decoded on its own, so that an error can name it. */
final class InputLines {

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final BufferedReader in;
    private final CharacterSet characterSet;
    private final Consumer<String> warnings;
    private long number;
    private boolean warned;

    /** Warns of the first line with a character that the character set lacks. */
    InputLines(InputStream in, CharacterSet characterSet, Consumer<String> warnings) {
        this.in = new BufferedReader(new InputStreamReader(in, ISO_8859_1));
        this.characterSet = characterSet;
        this.warnings = warnings;
    }

    /** Null at the end. */
    @Nullable
    String next() throws IOException {
        String bytes = in.readLine();
        if (bytes == null) {
            return null;
        }
        number++;
        String line = decode(bytes.getBytes(ISO_8859_1));
        if (number == 1 && line.startsWith(BYTE_ORDER_MARK)) {
            line = line.substring(1);
        }
        if (!warned) {
            Repertoire.warning(characterSet, line).ifPresent(warning -> {
                warned = true;
                warnings.accept("Line " + number + ": " + warning);
            });
        }
        return line;
    }

    boolean isReady() throws IOException {
        return in.ready();
    }

    private String decode(byte[] line) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("Line " + number + " is not UTF-8. Save the input as UTF-8.", e);
        }
    }
}
