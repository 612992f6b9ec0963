/** What the kinds that connect to a remote have in common. */
export const connection = {
  unmodelled: {
    certSecretRef: 'the certificates in the Secret are taken to work',
    proxySecretRef: 'the proxy is taken to work',
    insecure: 'the remote is taken to answer without TLS',
  },
};
