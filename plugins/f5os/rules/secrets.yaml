format: 1
rules:
  - path: ["**/secret-key", "**/key-value", "**/passphrase", "**/proxy-password", "**/bindpw", "**/tls_key"]
    model: "**/tls/**/key"
    secret: encrypted
    unset: [""]
    why: It reads back encrypted, so only whether it is set can be compared.
  - path: ["**/authentication-password", "**/privacy-password", "**/password"]
    secret: true
    why: F5OS never returns this password.
  - model:
      - "**/snmp/communities/**/name"
      - "**/snmp/targets/**/community"
    secret: compared
    why: An SNMP community's name is its password.
