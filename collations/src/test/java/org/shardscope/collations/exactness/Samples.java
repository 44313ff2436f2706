package org.shardscope.collations.exactness;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;

/**
 * Seeded strings for one collation. Each draws on a small alphabet, so that contractions and ties are common, and
 * comes with a near copy to compare it with and a pattern to match it against.
 */
public final class Samples {
    private static final List<String> ALPHABETS = List.of(
            "cChHsSzZ",
            "dDzZsSžŽjJ",
            "lLnNjJyY·\u0387",
            "gGtTyYnNhHrR",
            "aAåÅäÄeEæÆoOöÖøØ",
            "sSßẞuUüÜeE",
            "cChHlL·\u0301",
            "iIıİyYjJ\u0307\u0300\u0301\u0303\u0328",
            "aAăâeêoôơuư\u0302\u0306\u031B\u0323\u0301",
            "cCsSzZčšžrřeě\u030C\u0301\u0327",
            "aAoOuU\u0308\u030A\u030B\u0304\u0303vVwW",
            "ab.,-_%\\'1 \t\0\u00A0\u00AD",
            "иИйЙеЕёЁіїгґ\u0306\u0308\u0301",
            "αΑάσςΣιϊω\u0301\u0308\u0345",
            "اآأإويیكکهةء\u0653\u0654\u064B\u0651",
            "אבשׁ\u05B4\u05BC\u200D\u200F",
            "กขคเแโไาำะ\u0E48\u0E49\u0E4C\u0E4D\u0E47ๆฯ",
            "ກຂເແໂາຳ\u0EC8\u0ECDຫນ",
            "ကခငညသအဣဦ\u1039\u103A\u102C\u102D\u102F\u1031\u1036\u103B\u103D",
            "කඤජඥ\u0DCA\u0DCF\u0DD9\u0DDC\u0DDF\u0D82",
            "ཀ\u0FB2\u0FB3\u0F71\u0F72\u0F74\u0F80\u0F81",
            "कখোৌ\u09C7\u09BE\u09D7\u093Cೆ\u0CC2\u0CD5ஒ\u0BD7",
            "あアかカがガはぱゃッｶｱーｰゝゞヽヾ\u3099\u309A",
            "가각나힣ㄱ\u1100\u1161\u11A8",
            "中文重庆长沈阳丂㐀𠀀一丁〇々弞",
            "😀😁👍🏽❤\uFE0F\u200D🇭🇺",
            "ﬁfiǆǅǄ½㍿ﷺ™Ａａ①\uFFFD\uFFFF𝐀𐐀𐐨");
    private static final String ENDINGS = "   \t\0\n\u00A0\u0301";

    private final CharacterSet characterSet;
    private final Random random;
    private final List<int[]> alphabets = new ArrayList<>();

    /** All three are in the collation's charset. */
    public static final class Sample {
        public final byte[] text;
        public final byte[] other;
        public final byte[] pattern;

        private Sample(byte[] text, byte[] other, byte[] pattern) {
            this.text = text;
            this.other = other;
            this.pattern = pattern;
        }
    }

    private Samples(Collation collation) {
        characterSet = collation.characterSet();
        random = new Random(collation.name().hashCode());
        for (String alphabet : ALPHABETS) {
            int[] encodable =
                    alphabet.codePoints().filter(characterSet::canEncode).toArray();
            if (encodable.length > 2) {
                alphabets.add(encodable);
            }
        }
    }

    /** A smaller count gives the start of the same list. */
    public static List<Sample> of(Collation collation, int count) {
        Samples samples = new Samples(collation);
        return IntStream.range(0, count).mapToObj(_ -> samples.next()).toList();
    }

    /** Each character beside its other case, its base letter and its other kana: where collations differ most. */
    public static List<Sample> relatives(CharacterSet characterSet) {
        List<Sample> samples = new ArrayList<>();
        for (int codePoint = 0; codePoint < 0x30000; codePoint++) {
            String character = Character.toString(codePoint);
            int base = Normalizer.normalize(character, Normalizer.Form.NFKD).codePointAt(0);
            int katakana = codePoint >= 'ぁ' && codePoint <= 'ゖ' ? codePoint + ('ァ' - 'ぁ') : codePoint;
            for (int relative : new TreeSet<>(List.of(Character.toLowerCase(codePoint), base, katakana))) {
                boolean syllable = codePoint > '각' && codePoint <= '힣';
                if (relative != codePoint
                        && !syllable
                        && characterSet.canEncode(codePoint)
                        && characterSet.canEncode(relative)) {
                    byte[] other = characterSet.encode(Character.toString(relative));
                    samples.add(new Sample(characterSet.encode(character), other, other));
                }
            }
        }
        return samples;
    }

    private Sample next() {
        int[] alphabet = alphabet();
        List<String> text = new ArrayList<>();
        for (int left = random.nextInt(random.nextInt(20) == 0 ? 40 : 8); left > 0; left--) {
            text.add(character(alphabet));
        }
        List<String> other = new ArrayList<>(text);
        for (int edits = random.nextInt(3); edits > 0; edits--) {
            edit(other, alphabet);
        }
        List<String> pattern = new ArrayList<>(other);
        for (int edits = random.nextInt(3); edits > 0 && !pattern.isEmpty(); edits--) {
            int at = random.nextInt(pattern.size());
            pattern.set(at, List.of("%", "%", "_", "%_", "\\" + pattern.get(at)).get(random.nextInt(5)));
        }
        return new Sample(encodeWithEnding(text), encodeWithEnding(other), encodeWithEnding(pattern));
    }

    private int[] alphabet() {
        return switch (random.nextInt(8)) {
            case 0 -> IntStream.generate(this::anyCharacter).limit(4).toArray();
            case 1 -> {
                int start = anyCharacter();
                yield IntStream.range(start, start + 40).filter(this::isUsable).toArray();
            }
            default -> alphabets.get(random.nextInt(alphabets.size()));
        };
    }

    private String character(int[] alphabet) {
        int[] from = random.nextInt(12) == 0 ? alphabets.get(random.nextInt(alphabets.size())) : alphabet;
        return random.nextInt(16) == 0 ? " " : Character.toString(from[random.nextInt(from.length)]);
    }

    private int anyCharacter() {
        while (true) {
            int bits = characterSet.maxBytesPerCharacter() == 1 ? 7 + random.nextInt(7) : 8 + random.nextInt(14);
            int codePoint = random.nextInt(1 << bits);
            if (isUsable(codePoint)) {
                return codePoint;
            }
        }
    }

    private boolean isUsable(int codePoint) {
        return Character.isValidCodePoint(codePoint)
                && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE)
                && characterSet.canEncode(codePoint);
    }

    private void edit(List<String> text, int[] alphabet) {
        int at = random.nextInt(text.size() + 1);
        int kind = random.nextInt(4);
        if (kind == 0 || at == text.size()) {
            text.add(at, character(alphabet));
        } else if (kind == 1) {
            text.remove(at);
        } else if (kind == 2) {
            text.set(at, character(alphabet));
        } else {
            String upper = text.get(at).toUpperCase(Locale.ROOT);
            text.set(at, upper.equals(text.get(at)) ? upper.toLowerCase(Locale.ROOT) : upper);
        }
    }

    private byte[] encodeWithEnding(List<String> characters) {
        StringBuilder text = new StringBuilder(String.join("", characters));
        while (random.nextInt(6) == 0) {
            text.append(ENDINGS.charAt(random.nextInt(ENDINGS.length())));
        }
        return characterSet.encode(text.toString());
    }
}
