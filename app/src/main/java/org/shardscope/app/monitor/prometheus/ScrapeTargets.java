package org.shardscope.app.monitor.prometheus;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

/**
 * Tells which of Prometheus's targets is which tablet. Vitess's metrics carry no alias, and one Prometheus may scrape
 * several clusters with the same keyspaces and aliases. A target is known by the labels of its {@code vttablet_uptime}.
 */
final class ScrapeTargets {
    /** The labels that usually set one cluster's tablets apart from another's. */
    private static final List<String> GROUP_LABELS = List.of(
            "job", "namespace", "kubernetes_namespace", "cluster", "planetscale_com_cluster", "env", "environment");

    private static final List<String> POD_LABELS = List.of("pod", "pod_name", "kubernetes_pod_name");
    private static final Pattern NUMBER = Pattern.compile("-0*(\\d{1,10})(?![A-Za-z0-9])");

    private final ListMultimap<String, Map.Entry<String, Subject>> byShortAddress = ArrayListMultimap.create();
    private final Map<String, Subject> byShortAlias = new HashMap<>();
    private final Set<String> cells = new HashSet<>();
    private final Map<Map<String, String>, Subject> present = new HashMap<>();
    private final Set<Map<String, String>> foreign = new HashSet<>();
    private final Set<Map<String, String>> groups = new HashSet<>();
    private final String typedLabels;

    /**
     * Starts from the targets that are scraped now.
     *
     * @param typedLabels the user's matchers, which those targets have met; may be empty
     */
    ScrapeTargets(Topology topology, Collection<Map<String, String>> scraped, String typedLabels)
            throws ClusterException {
        this.typedLabels = typedLabels;
        for (Shard shard : topology.shards()) {
            for (Tablet tablet : shard.tablets()) {
                Subject subject = Subject.of(shard).withTablet(tablet.alias());
                tablet.http()
                        .map(root -> comparable(root.getRawAuthority()))
                        .ifPresent(address -> byShortAddress.put(withoutDomain(address), Map.entry(address, subject)));
                byShortAlias.put(tablet.alias().replaceFirst("-0+(?=\\d+$)", "-"), subject);
                cells.add(tablet.cell());
            }
        }
        refuseNamesakes(scraped);
        take(
                scraped,
                labels -> atAddress(labels)
                        .filter(tablet -> named(labels).orElse(tablet).equals(tablet)));
        Set<Subject> found = Set.copyOf(present.values());
        List<Map<String, String>> rest = scraped.stream()
                .filter(labels ->
                        named(labels).filter(tablet -> !found.contains(tablet)).isPresent())
                .filter(labels -> groups.isEmpty() || groups.contains(group(labels)))
                .toList();
        if (typedLabels.isEmpty() && rest.stream().map(this::named).distinct().count() < rest.size()) {
            throw new ClusterException(
                    "Several of its targets have the alias of one tablet. Give labels that pick this cluster's.");
        }
        take(rest, this::named);
        if (present.isEmpty()) {
            throw new ClusterException(
                    "None of its targets has the address of a tablet of this cluster, or a label with its alias.");
        }
        scraped.stream().filter(labels -> !present.containsKey(labels)).forEach(foreign::add);
    }

    /** The largest group first, since pods of two clusters can share an address by chance. One target serves for a tablet. */
    private void take(
            Collection<Map<String, String>> targets, Function<Map<String, String>, Optional<Subject>> tabletOf) {
        Set<Subject> taken = new HashSet<>(present.values());
        targets.stream()
                .filter(labels -> tabletOf.apply(labels).isPresent())
                .sorted(Comparator.comparing(labels -> new TreeMap<>(labels).toString()))
                .collect(Collectors.groupingBy(ScrapeTargets::group, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(members -> -members.size()))
                .flatMap(List::stream)
                .forEachOrdered(
                        labels -> tabletOf.apply(labels).filter(taken::add).ifPresent(tablet -> {
                            present.put(labels, tablet);
                            groups.add(group(labels));
                        }));
    }

    private static Map<String, String> group(Map<String, String> labels) {
        return Map.copyOf(Maps.filterKeys(labels, GROUP_LABELS::contains));
    }

    private static String comparable(String address) {
        return address.toLowerCase(Locale.ROOT).replaceFirst("^localhost:", "127.0.0.1:");
    }

    private static String instance(Map<String, String> labels) {
        return comparable(labels.getOrDefault("instance", ""));
    }

    private static String host(String address) {
        return address.replaceFirst(":\\d+$", "");
    }

    private static String withoutDomain(String address) {
        return InetAddresses.isUriInetAddress(host(address)) ? address : address.replaceFirst("\\.[^:]*", "");
    }

    /** Either name may leave out the end of its domain, but db1.prod is not db1.staging. */
    private Optional<Subject> atAddress(Map<String, String> labels) {
        String instance = instance(labels);
        String target = host(instance) + ".";
        List<Subject> tablets = byShortAddress.get(withoutDomain(instance)).stream()
                .filter(tablet -> target.startsWith(host(tablet.getKey()) + ".")
                        || host(tablet.getKey()).startsWith(target))
                .map(Map.Entry::getValue)
                .toList();
        return tablets.size() == 1 ? Optional.of(tablets.getFirst()) : Optional.empty();
    }

    /** A tablet that calls itself db1 could be db1.prod or db1.staging. */
    private void refuseNamesakes(Collection<Map<String, String>> scraped) throws ClusterException {
        Map<Subject, String> longest = new HashMap<>();
        for (Map<String, String> labels : scraped.stream()
                .sorted(Comparator.comparingInt(each -> -instance(each).length()))
                .toList()) {
            String target = host(instance(labels)) + ".";
            if (atAddress(labels)
                    .map(tablet -> longest.computeIfAbsent(tablet, _ -> target))
                    .filter(other -> !other.startsWith(target))
                    .isPresent()) {
                throw new ClusterException(
                        "Targets in several domains have the name of one tablet. Give labels that pick this cluster's.");
            }
        }
    }

    /** By an alias anywhere in a label, as in the names of the operator's pods. */
    private Optional<Subject> named(Map<String, String> labels) {
        for (String value : new TreeMap<>(labels).values()) {
            for (Matcher uid = NUMBER.matcher(value); uid.find(); ) {
                for (String cell : cells) {
                    int start = uid.start() - cell.length();
                    if (value.startsWith(cell, start)
                            && (start == 0 || !Character.isLetterOrDigit(value.charAt(start - 1)))
                            && byShortAlias.get(cell + "-" + uid.group(1)) instanceof Subject tablet) {
                        return Optional.of(tablet);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** The targets that are this cluster's tablets now. */
    Map<Map<String, String>, Subject> present() {
        return present;
    }

    /** Whether a target of the past may have been one of this cluster's tablets. */
    boolean mayBeOurs(Map<String, String> labels) {
        return !foreign.contains(labels) && groups.contains(group(labels));
    }

    /** Whether the user's labels vouch for every target that they match. */
    boolean vouched() {
        return !typedLabels.isEmpty();
    }

    /** A pod's address passes to other pods, so only its name counts once it has gone. */
    Optional<Subject> tabletOf(Map<String, String> labels) {
        return Optional.ofNullable(present.get(labels))
                .or(() -> named(labels))
                .or(() -> atAddress(labels).filter(_ -> POD_LABELS.stream().noneMatch(labels::containsKey)));
    }

    /** Matchers that spare Prometheus the other clusters' series. */
    String matchers() {
        Stream<String> ofGroups = GROUP_LABELS.stream()
                .filter(name -> groups.stream().anyMatch(group -> group.containsKey(name)))
                .map(name -> groups.stream()
                        .map(group -> group.getOrDefault(name, "").replaceAll("[^\\w/-]", "."))
                        .distinct()
                        .sorted()
                        .collect(joining("|", name + "=~\"", "\"")));
        return Stream.concat(Stream.of(typedLabels).filter(typed -> !typed.isEmpty()), ofGroups)
                .collect(joining(","));
    }
}
