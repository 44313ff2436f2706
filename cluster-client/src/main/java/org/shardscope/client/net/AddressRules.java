package org.shardscope.client.net;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.topology.Tablet;

/** Where to reach tablets whose published addresses do not work from here. The first rule that matches applies. */
public final class AddressRules {
    public static final AddressRules NONE = new AddressRules(List.of());

    /** For a path that finds tablets by their alias. */
    public static final AddressRules BY_ALIAS = new AddressRules(List.of(new Rule(Pattern.compile(".*"), "")));

    private static final Pattern LINE = Pattern.compile("([\\w.:*\\[\\]-]+?)\\s*->\\s*(\\S+)");

    /** An empty {@code to} is the tablet's alias. */
    private record Rule(Pattern from, String to) {}

    private final List<Rule> rules;

    private AddressRules(List<Rule> rules) {
        this.rules = rules;
    }

    /**
     * Reads lines of {@code FROM -> TO}. FROM is a tablet's alias, host or host:port, in which {@code *} is any text.
     * TO is a host, which keeps the port, or host:port.
     */
    public static AddressRules parse(String text) {
        List<Rule> rules = new ArrayList<>();
        for (String line : text.lines().map(String::strip).toList()) {
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher parts = LINE.matcher(line);
            if (!parts.matches()) {
                throw new IllegalArgumentException("'" + line + "' is not of the form FROM -> TO.");
            }
            var _ = Address.parse(parts.group(2), 1);
            String pattern = Arrays.stream(parts.group(1).split("\\*", -1))
                    .map(Pattern::quote)
                    .collect(joining(".*"));
            rules.add(new Rule(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), parts.group(2)));
        }
        return new AddressRules(rules);
    }

    /** Empty if the tablet has published no address and no rule gives a whole one. */
    public Optional<Address> locate(Tablet tablet) {
        // URI knows no host with an underscore, which containers' names have.
        Optional<Address> published = tablet.http().map(URI::getRawAuthority).map(text -> Address.parse(text, 80));
        List<String> names = new ArrayList<>(List.of(tablet.alias()));
        published.ifPresent(address -> names.addAll(List.of(address.host(), address.toString())));
        for (Rule rule : rules) {
            boolean hasPort = published.isPresent() || rule.to().matches(".*:\\d+");
            if (hasPort && names.stream().anyMatch(rule.from().asMatchPredicate())) {
                return Optional.of(Address.parse(
                        rule.to().isEmpty() ? tablet.alias() : rule.to(),
                        published.map(Address::port).orElse(0)));
            }
        }
        return published;
    }
}
