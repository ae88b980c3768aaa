

no key