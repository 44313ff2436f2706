package org.shardscope.client.net;

import com.google.common.base.Throwables;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLException;

/** Turns what a network library threw into the step that failed and a sentence. */
final class Diagnosis {
    private final Throwable failure;
    private final List<Throwable> causes;

    private Diagnosis(Throwable failure) {
        this.failure = failure;
        causes = Throwables.getCausalChain(failure);
    }

    static ConnectFailure of(Address address, Throwable failure) {
        Diagnosis diagnosis = new Diagnosis(failure);
        return diagnosis.has(SSLException.class) || diagnosis.has(CertificateException.class)
                ? new ConnectFailure(ConnectStage.HANDSHAKE, "TLS failed: " + diagnosis.tls(), failure)
                : new ConnectFailure(ConnectStage.REACH, diagnosis.network(address), failure);
    }

    private String network(Address address) {
        if (has(UnknownHostException.class) || has(UnresolvedAddressException.class)) {
            return "The name " + address.host() + " is not known.";
        }
        if (has(SocketTimeoutException.class) || says("timed out") || says("timeout")) {
            return "No answer came in time. A firewall may block the port, or it may be another service's.";
        }
        if (has(ConnectException.class) || has(NoRouteToHostException.class)) {
            return "Nothing answers there.";
        }
        return "The other end broke off. It may expect TLS or a client certificate, or be another service.";
    }

    private String tls() {
        if (has(CertificateExpiredException.class)) {
            return "the server's certificate has expired.";
        }
        if (has(CertificateNotYetValidException.class)) {
            return "the server's certificate is not valid yet.";
        }
        if (has(CertPathBuilderException.class) || has(CertPathValidatorException.class)) {
            return "no trusted authority signed the server's certificate. Give the authority's certificate.";
        }
        if (says("no subject alternative") || says("no name matching")) {
            return "the server's certificate is for another name. Give that name as the server name.";
        }
        if (says("certificate_required")) {
            return "the server asks for a client certificate from an authority that it trusts.";
        }
        if (says("bad_certificate") || says("unknown_ca") || says("decrypt_error")) {
            return "the server refused the client certificate.";
        }
        if (says("not an ssl/tls record") || says("unrecognized ssl") || says("wrong_version_number")) {
            return "the server does not speak TLS on this port.";
        }
        return String.valueOf(Throwables.getRootCause(failure).getMessage());
    }

    private boolean has(Class<? extends Throwable> type) {
        return causes.stream().anyMatch(type::isInstance);
    }

    /** Alerts and mismatched names have no exception classes of their own. */
    private boolean says(String words) {
        return causes.stream()
                .anyMatch(cause -> String.valueOf(cause.getMessage())
                        .toLowerCase(Locale.ROOT)
                        .contains(words));
    }
}
