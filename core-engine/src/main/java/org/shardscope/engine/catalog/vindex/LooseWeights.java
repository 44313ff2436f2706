package org.shardscope.engine.catalog.vindex;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The primary collation weights that the {@code unicode_loose_*} vindexes hash. They are those of Go's x/text for
 * CLDR 23, since any other collator's numbers would give other keyspace ids. {@code tools/loose-weights} makes the table.
 */
public final class LooseWeights {
    private static final LooseWeights TABLE = new LooseWeights();
    private static final int UNLISTED_OFFSET = 0x50000;
    private static final int LONG_WEIGHT_MARK = 0x800000;

    private record Ideographs(int first, int last, int offset) {}

    /** A character or contraction, with the combining class of its first code point. */
    private record Element(String weightsHex, int combiningClass) {}

    private final Map<String, Element> elements = new HashMap<>();
    private final Set<String> contractionStarts = new HashSet<>();
    private final List<Ideographs> ideographs = new ArrayList<>();
    private final byte[][] asciiWeights = new byte[128][];

    private LooseWeights() {
        try (InputStream packed = requireNonNull(LooseWeights.class.getResourceAsStream("loose-weights.txt.gz"));
                BufferedReader in = new BufferedReader(new InputStreamReader(new GZIPInputStream(packed), US_ASCII))) {
            in.lines().filter(line -> !line.startsWith("#")).forEach(line -> add(line.split(";", -1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Arrays.setAll(asciiWeights, character -> weigh(Character.toString(character)));
    }

    private void add(String[] fields) {
        int[] codePoints = Stream.of(fields[0].replace('-', ' ').split(" ", -1))
                .mapToInt(HexFormat::fromHexDigits)
                .toArray();
        if (fields.length == 2) {
            ideographs.add(new Ideographs(codePoints[0], codePoints[1], HexFormat.fromHexDigits(fields[1])));
            return;
        }
        elements.put(new String(codePoints, 0, codePoints.length), new Element(fields[1], Integer.parseInt(fields[2])));
        if (codePoints.length > 1) {
            contractionStarts.add(new String(codePoints, 0, codePoints.length - 1));
        }
    }

    /** The key of UTF-8 text without its trailing spaces, or null if the bytes are not UTF-8. */
    public static byte @Nullable [] key(byte[] utf8) {
        int length = utf8.length;
        while (length > 0 && utf8[length - 1] == ' ') {
            length--;
        }
        if (TABLE.weighAscii(utf8, length) instanceof byte[] key) {
            return key;
        }
        try {
            return TABLE.weigh(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8, 0, length)).toString());
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** Null for other text. No two ASCII characters contract, and none is a mark. */
    private byte @Nullable [] weighAscii(byte[] text, int length) {
        ByteBuffer key = ByteBuffer.allocate(Integer.BYTES * length);
        for (int i = 0; i < length; i++) {
            if (text[i] < 0) {
                return null;
            }
            key.put(asciiWeights[text[i]]);
        }
        return Arrays.copyOf(key.array(), key.position());
    }

    private byte[] weigh(String text) {
        List<String> characters = new ArrayList<>();
        text.codePoints().forEach(codePoint -> {
            String character = Character.toString(codePoint);
            if (codePoint >= 0xAC00 && codePoint <= 0xD7A3) {
                Normalizer.normalize(character, Normalizer.Form.NFD)
                        .chars()
                        .forEach(jamo -> characters.add(Character.toString(jamo)));
            } else {
                characters.add(character);
            }
        });
        List<Element> found = new ArrayList<>();
        for (int i = 0; i < characters.size(); i++) {
            Element element = element(takeLongestMatch(characters, i));
            int at = found.size();
            // Combining marks count in canonical order, whatever order they were typed in.
            while (at > 0
                    && element.combiningClass() > 0
                    && found.get(at - 1).combiningClass() > element.combiningClass()) {
                at--;
            }
            found.add(at, element);
        }
        return HexFormat.of().parseHex(found.stream().map(Element::weightsHex).collect(Collectors.joining()));
    }

    /** Removes what joins the character at {@code start} in a contraction, which may reach over lower marks. */
    private String takeLongestMatch(List<String> characters, int start) {
        String match = characters.get(start);
        int skippedClass = 0;
        int next = start + 1;
        while (next < characters.size() && contractionStarts.contains(match)) {
            int combiningClass = element(characters.get(next)).combiningClass();
            boolean reachable = next == start + 1 || combiningClass > skippedClass;
            if (reachable && elements.containsKey(match + characters.get(next))) {
                match += characters.remove(next);
            } else if (combiningClass <= skippedClass) {
                break;
            } else {
                skippedClass = combiningClass;
                next++;
            }
        }
        return match;
    }

    private Element element(String text) {
        Element listed = elements.get(text);
        if (listed != null) {
            return listed;
        }
        int codePoint = text.codePointAt(0);
        int offset = ideographs.stream()
                .filter(range -> range.first() <= codePoint && codePoint <= range.last())
                .mapToInt(Ideographs::offset)
                .findFirst()
                .orElse(UNLISTED_OFFSET);
        return new Element(Integer.toHexString((codePoint + offset) | LONG_WEIGHT_MARK), 0);
    }
}
