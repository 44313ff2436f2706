package org.shardscope.app.connections.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.Tls;
import org.shardscope.client.support.FanOut;

class ProfileStoreTest {
    private static final Profile ORDERS = new RemoteProfile(
            "a",
            "Bestellungen ü",
            true,
            true,
            new ServiceSettings(
                    "gate:3306", "dba", false, new TlsSettings(Tls.Mode.VERIFIED, "~/ca.pem", "db", "/c.pem", "")),
            new VitessSettings(
                    ServiceSettings.NONE,
                    "gate:15001",
                    "a -> b\nc -> d:1",
                    "dba",
                    new PrometheusSettings("prom:9090", "me", "job=\"a\""),
                    KubernetesSettings.NEW),
            new SshSettings("bastion", "me", "", "first,second", true, ""));

    @TempDir
    private Path folder;

    @Test
    void twoWindowsKeepEachOthersProfiles() throws IOException {
        ProfileStore one = new ProfileStore(folder);
        ProfileStore other = new ProfileStore(folder);
        one.save(ORDERS);
        other.save(LocalProfile.BUILT_IN);
        LocalProfile located = LocalProfile.BUILT_IN.withServer(Path.of("/usr/sbin/mysqld"));
        one.save(located);
        assertThat(other.load()).containsExactly(ORDERS, located);
        other.delete("a");
        other.delete("local");
        assertThat(one.load()).isEmpty();
    }

    @Test
    void windowsThatSaveAtOnceLoseNothing() throws IOException {
        List<Profile> profiles = IntStream.range(0, 20)
                .<Profile>mapToObj(i -> new LocalProfile("id" + i, "Name " + i, "/c" + i, "", 2, 1))
                .toList();

        var saved = FanOut.askAtOnce(profiles, profile -> {
            new ProfileStore(folder).save(profile);
            return profile;
        });

        assertThat(saved.failures()).isEmpty();
        assertThat(new ProfileStore(folder).load()).containsExactlyInAnyOrderElementsOf(profiles);
    }

    @Test
    void aFileWrittenByHandGetsVerifiedTls() throws IOException {
        Files.writeString(folder.resolve("connections.json"), """
                \uFEFF{"version": 1,\r
                 "profiles": [{"type": "remote", "id": "a", "name": "A", "sql": {"address": "db", "user": "u"}}]}
                """);
        assertThat(new ProfileStore(folder).load())
                .containsExactly(new RemoteProfile(
                        "a",
                        "A",
                        false,
                        false,
                        new ServiceSettings("db", "u", false, TlsSettings.VERIFIED),
                        null,
                        null));
    }

    @Test
    void aVitessProfileFromBeforeCallerIdsHasNone() throws IOException {
        Files.writeString(folder.resolve("connections.json"), """
                {"version": 1, "profiles": [{"type": "remote", "id": "a", "name": "A", "sql": {"address": "db"},
                                             "vitess": {"gatewayHttp": "gate:15001"}}]}
                """);
        assertThat(((RemoteProfile) new ProfileStore(folder).load().getFirst()).vitess())
                .isEqualTo(new VitessSettings(ServiceSettings.NONE, "gate:15001", "", "", null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version": 3}                                                | newer Shardscope
            {"version": 1, "profiles": [                                  | is damaged in line 1
            []                                                            | is not Shardscope's
            {"version": 1, "profiles": [{"type": "local", "id": "../x"}]} | bad or repeated id
            """)
    void aFileThatCannotBeReadIsLeftAlone(String content, String problem) throws IOException {
        Path file = Files.writeString(folder.resolve("connections.json"), content);
        assertThatThrownBy(() -> new ProfileStore(folder).save(ORDERS)).hasMessageContaining(problem);
        assertThat(file).hasContent(content);
    }

    @Test
    void anHttpAddressMayNotCarryAPassword() {
        assertThatThrownBy(() -> new VitessSettings(ServiceSettings.NONE, "https://me:word@gate", "", "", null, null)
                        .gatewayUris())
                .hasMessageNotContaining("word@");
    }

    /** As the first release wrote it, which must be able to read it again. */
    @Test
    void anOlderTunnelTakesNothingFromTheSshFolderAndIsSavedAsItWas() throws IOException {
        String stored = """
        {"version": 1, "profiles": [{"type": "remote", "id": "a", "name": "A", "production": true, "keychain": true,
          "sql": {"address": "db", "user": "u", "noPassword": false, "tls": {"mode": "VERIFIED"}},
          "vitess": {"vtctld": {"noPassword": false, "tls": {"mode": "OFF"}}, "gatewayHttp": "gate:15001"},
          "ssh": {"address": "bastion:2222", "user": "me"}}]}
        """;
        Path file = Files.writeString(folder.resolve("connections.json"), stored);
        RemoteProfile profile = (RemoteProfile) new ProfileStore(folder).load().getFirst();
        assertThat(profile.ssh().useConfig()).isFalse();
        assertThat(profile.secrets())
                .extracting(Secret::label)
                .contains("Password of u at db", "SSH password of me at bastion:2222");

        new ProfileStore(folder).save(profile);
        assertThat(new ObjectMapper().readTree(file.toFile())).isEqualTo(new ObjectMapper().readTree(stored));

        new ProfileStore(folder).save(ORDERS);
        assertThat(new ObjectMapper().readTree(file.toFile()).path("version").asInt())
                .as("with settings that it lacks")
                .isEqualTo(2);
    }

    @Test
    void anSshAddressMayNotCarryAPassword() {
        assertThatThrownBy(new SshSettings("ssh://me:hunter2@bastion", "", "", "", true, "")::check)
                .hasMessageContaining("no password")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        mysql://me:word@db.example:3307/shop                       | db.example:3307 | me   | word      |
        mysql://me:p@ss/w?r+d%@db/shop?ssl-mode=REQUIRED           | db:3306         | me   | p@ss/w?r+d% | UNVERIFIED
        DATABASE_URL='mysql2://a%40b:%C3%A4@[::1]/d?sslaccept=strict' | [::1]:3306   | a@b  | ä         | VERIFIED
        jdbc:mysql://db:1/shop?user=me&password=a@b&useSSL=false   | db:1            | me   | a@b       | OFF
        jdbc:mysql://db/shop?password=a@b&user=me                  | db:3306         | me   | a@b       |
        mysql+pymysql://me:123@db/?ssl={"rejectUnauthorized":true} | db:3306         | me   | 123       | VERIFIED
        MARIADB://me@db                                            | db:3306         | me   | ``        |
        """)
    void aUrlIsReadAsPeoplePasteIt(String text, String address, String user, String password, Tls.Mode tls) {
        assertThat(MysqlUrl.parse(text + "\n"))
                .isEqualTo(new MysqlUrl(Address.parse(address, 0), user, password, Optional.ofNullable(tls), ""));
    }

    @Test
    void aBadUrlIsNotQuoted() {
        for (String text : List.of("mysql://me:hunter2", "mysql://me:hunter2@a,b/d", "mysql://me:hunter2@db:99999")) {
            assertThatThrownBy(() -> MysqlUrl.parse(text))
                    .hasMessageContaining("not of the form")
                    .hasMessageNotContaining("hunter2");
        }
    }
}
