import { cause, controllerLog, defineSites, FLUX_PODS } from './site.js';

const PROXY = cause(
  'The cluster reaches the outside only through a proxy, which the controller does not use, or it uses one for an address that is inside.',
  'Set HTTPS_PROXY and NO_PROXY on the controller, or spec.proxySecretRef. SSH needs a SOCKS5 proxy.',
  { clue: /proxy/i },
);
const PROBE = 'kubectl exec -n flux-system deployment/CONTROLLER -- nc -vz -w 5 HOST PORT';

/** What Go's standard library says when a host cannot be reached or trusted. */
export const NETWORK = defineSites('Go 1.25 net, net/http, crypto/tls and crypto/x509', {
  noSuchHost: {
    says: [
      'no such host',
      'server misbehaving',
      'failed to resolve address',
      'Temporary failure in name resolution',
      'lookup {host}: i/o timeout',
      'Name does not resolve',
    ],
    means: 'The name of the host could not be resolved from inside the pod.',
    retry: 'hopeful',
    causes: [
      cause(
        'Cluster DNS is down or out of reach of the pod: CoreDNS, its upstream server, the CNI, or a NetworkPolicy on port 53.',
        'Mend DNS in the cluster.',
      ),
      cause(
        'The name is misspelt, or is known only outside the cluster, as one in /etc/hosts or a private zone is.',
        'Correct the name, or teach it to CoreDNS.',
      ),
      PROXY,
    ],
    check: 'kubectl exec -n flux-system deployment/CONTROLLER -- nslookup HOST',
  },
  connectionRefused: {
    says: ['connection refused'],
    means: 'Nothing listens at that address and port.',
    retry: 'hopeful',
    causes: [
      cause('The address is localhost, which inside a pod is the pod itself.', 'Use an address that pods can reach.', {
        only: /127\.0\.0\.1|localhost|\[::1\]/,
      }),
      cause('The server is down, or is restarting.', 'Bring it back.', { as: 'unreachable' }),
      cause('The port or the scheme in the address is wrong.', 'Correct the address.'),
      PROXY,
    ],
    check: PROBE,
    needs: ['unreachable'],
  },
  noAnswer: {
    says: [
      'i/o timeout',
      'connection timed out',
      'no route to host',
      'network is unreachable',
      'TLS handshake timeout',
      'Client.Timeout exceeded',
      'timeout awaiting response headers',
      'cannot assign requested address',
    ],
    role: 'vague',
    means: 'The host did not answer.',
    retry: 'hopeful',
    causes: [
      cause(
        'A firewall, a NetworkPolicy or a missing route blocks traffic from the pod to that host and port.',
        'Allow the traffic. If port 22 is closed, use HTTPS.',
      ),
      PROXY,
      cause(
        'The host is down or overloaded, or the pod network is broken, for example by a wrong MTU.',
        'Try the host from another pod on the same node.',
        { as: 'unreachable' },
      ),
    ],
    check: PROBE,
    needs: ['unreachable'],
  },
  fetchTimedOut: {
    says: ['context deadline exceeded'],
    within: /clone|checkout|list remote|index|chart pull|artifact|scan failed|bucket|push|https?:\/\//i,
    role: 'vague',
    means: 'The request to the remote did not finish within the timeout.',
    retry: 'hopeful',
    causes: [
      cause(
        'Traffic from the pod to the host is dropped, by a firewall, a NetworkPolicy or broken DNS.',
        'Allow the traffic.',
      ),
      cause('The repository is too large, or the host too slow, for spec.timeout.', 'Raise spec.timeout.'),
      PROXY,
    ],
    check: PROBE,
  },
  connectionCut: {
    says: [
      'connection reset by peer',
      'unexpected EOF',
      ': EOF',
      'broken pipe',
      'http2: client connection lost',
      'server sent GOAWAY',
      'stream error: stream ID',
      'use of closed network connection',
      'Error waiting on socket',
      'SSH could not read data',
      'Failed getting banner',
      'early EOF',
    ],
    role: 'vague',
    means: 'The other end, or something in between, closed the connection.',
    retry: 'hopeful',
    causes: [
      cause('A firewall, a proxy or a service mesh cuts the connection.', 'Exempt the controller from it.', {
        clue: /istio|linkerd|proxy|firewall/i,
      }),
      cause(
        'The server or the way to it is unreliable, limits connections, or is restarting.',
        'Raise spec.interval, or wait.',
        { clue: /sometimes|intermittent|occasional|random|from time to time/i },
      ),
      cause('The port speaks another protocol than the URL says.', 'Correct the scheme or the port.'),
    ],
  },
  unknownAuthority: {
    says: ['certificate signed by unknown authority', 'the SSL certificate is invalid', 'user rejected certificate'],
    means: "The controller does not trust the authority that signed the server's certificate.",
    retry: 'futile',
    causes: [
      cause(
        'The server, or a proxy that inspects TLS, has a private or self-signed certificate, and Flux was not given its authority.',
        'Put the authority under ca.crt in the Secret of certSecretRef. A GitRepository takes it in that of secretRef.',
      ),
      cause(
        'The authority is given, but where this release does not read it: under another key, or for an OCI Helm repository before Flux 2.1.',
        'Use ca.crt (caFile before Flux 2.1), or mount the authority in /etc/ssl/certs of the controller.',
        { clue: /caFile|ca\.crt|certSecretRef/ },
      ),
      cause('The server does not send its intermediate certificate.', 'Serve the whole chain.'),
    ],
    check: 'openssl s_client -showcerts -connect HOST:443',
  },
  wrongCertificate: {
    says: [
      'certificate is valid for',
      'certificate is not valid for any names',
      "doesn't contain any IP SANs",
      'certificate relies on legacy Common Name',
      'tls: unrecognized name',
    ],
    means: 'The certificate that was presented is not for the name in the address.',
    retry: 'futile',
    causes: [
      cause(
        'The certificate lacks that name among its subject alternative names.',
        'Issue it again with the name, or use a name that it has.',
      ),
      cause(
        'The name resolves to another server, as when a search domain has a wildcard record and ndots is 5.',
        'Remove the search domain from the nodes, or set ndots to 1 on the pod.',
      ),
    ],
    check: 'kubectl exec -n flux-system deployment/CONTROLLER -- nslookup HOST',
  },
  certificateExpired: {
    says: ['certificate has expired or is not yet valid'],
    means: "The server's certificate is outside its dates, by the clock of the node.",
    retry: 'futile',
    fix: 'Renew the certificate, or set the clock.',
  },
  handshakeRefused: {
    says: [
      'tls: handshake failure',
      'tls: bad certificate',
      'tls: certificate required',
      'tls: protocol version not supported',
      'tls: internal error',
      'tls: no renegotiation',
    ],
    means: 'The server ended the TLS handshake.',
    retry: 'futile',
    causes: [
      cause('It wants a client certificate.', 'Give tls.crt and tls.key in the Secret of certSecretRef.'),
      cause(
        'It offers only versions or ciphers that Go no longer accepts.',
        'Enable TLS 1.2 or later with ECDHE on the server.',
      ),
      cause(
        'The name resolves to another server, as with a wildcard search domain.',
        'Check what the pod resolves the name to.',
      ),
    ],
  },
  redirectLoop: {
    says: ['stopped after {count} redirects'],
    means: 'The server redirects the request in a circle, as a login page or a proxy may.',
    retry: 'futile',
    fix: 'Use the final address, with credentials.',
  },
  plainHttp: {
    says: ['server gave HTTP response to HTTPS client', 'first record does not look like a TLS handshake'],
    means: 'Flux speaks HTTPS to a port that speaks plain HTTP.',
    retry: 'futile',
    fix: 'Set spec.insecure: true on a registry or a bucket, or write http:// in the URL of the server or the proxy.',
  },
  proxyFails: {
    says: ['proxyconnect tcp', 'Proxy Authentication Required', 'socks connect tcp'],
    role: 'opaque',
    means: 'The request went to a proxy, which could not be reached or refused it.',
    retry: 'hopeful',
    fix: "Correct the proxy's address and credentials, or add the host to NO_PROXY.",
  },
  serverError: {
    says: [
      '500 Internal Server Error',
      '502 Bad Gateway',
      '503 Service Unavailable',
      '504 Gateway Time',
      'status code: 50',
      'status code 50',
    ],
    role: 'vague',
    means: 'The server, or a proxy in front of it, answered with an error of its own.',
    retry: 'hopeful',
    causes: [cause('The server is down or overloaded.', 'Wait, or see its log.', { as: 'unreachable' }), PROXY],
    needs: ['unreachable'],
  },
  cancelled: {
    says: ['context canceled'],
    within: /^(?!.*(?:helm|release))/i,
    role: 'sequel',
    means: 'The work was cut short, most often because the controller was shutting down.',
    retry: 'hopeful',
    causes: [
      cause(
        'The reconcile was hanging, or was slow, when the pod was stopped.',
        'See the last lines before it in the log.',
      ),
      cause('The controller keeps being restarted, or loses its lease.', 'Check its restarts, and raise its limits.'),
    ],
    check: FLUX_PODS,
  },
  deadline: {
    says: [
      'context deadline exceeded',
      'timed out waiting for the condition',
      'client rate limiter Wait returned an error',
    ],
    within:
      /^(?!.*(?:helm|release|hook|install|upgrade|clone|checkout|list remote|index|chart pull|artifact|scan failed|bucket|push|https?:\/\/))/i,
    role: 'sequel',
    means: 'Something did not finish within its timeout. The message does not say what.',
    retry: 'hopeful',
    causes: [
      cause(
        'The object that was waited for never became Ready. Its own status has the cause.',
        'Add the output of flux get all --all-namespaces.',
      ),
      cause("Flux's pods do not run, or cannot reach the network or DNS.", 'Check the pods and their events.'),
      cause(
        'The work takes longer than the timeout, or queues behind other objects that hold all the workers.',
        'Raise the timeout, or --concurrent.',
      ),
    ],
    check: controllerLog('kustomize-controller'),
  },
});
