"""slow.hoyle as a plain loop over objects with `__slots__`, in whole numbers so that it is as exact."""

UNIT = 600  # Parts of one, which hold a tick's share of every rate on both clocks.


class Wound:
    __slots__ = ("bleeding", "infection", "severity")

    def __init__(self, severity, infection):
        self.severity = severity * UNIT
        self.infection = infection * UNIT
        self.bleeding = 100 * UNIT


class Host:
    __slots__ = ("blood", "feverish", "germs", "stamina", "wounds")

    def __init__(self, wounds):
        self.wounds = wounds
        self.stamina = 100 * UNIT
        self.blood = 5000 * UNIT
        self.germs = 0
        self.feverish = False


def run(count, ticks, fineness):
    hosts = [
        Host([Wound(900 + i * 7 % 1500, i % 37), Wound(1500 + i * 13 % 1500, i % 23)]) for i in range(count)
    ]
    one = UNIT // (4 * fineness)  # One an hour, for a tick.
    heal, clot, bleed, regrow, burn, tire = (n * one for n in (4, 100, 60, 8, 12, 2))
    clearing, festering, septic = (n * one // 10 for n in (8, 4, 6))
    fevers = 0
    for _ in range(ticks):
        for host in hosts:
            blood = host.blood + (regrow - burn if host.feverish else regrow)
            germs = host.germs - clearing
            pain = 0
            healed = False
            for wound in host.wounds:
                pain += 35
                if wound.bleeding > 0:
                    blood -= bleed
                    wound.bleeding = max(0, wound.bleeding - clot)
                infection = wound.infection
                if infection >= 80 * UNIT:
                    germs += septic
                elif infection >= 40 * UNIT:
                    germs += festering
                if infection < 100 * UNIT:
                    wound.infection = min(100 * UNIT, infection + one)
                wound.severity -= heal
                if wound.severity <= 0:
                    healed = True
            if healed:
                host.wounds = [wound for wound in host.wounds if wound.severity > 0]
            stamina = host.stamina + (one - tire if pain >= 60 else one)
            host.stamina = 0 if stamina < 0 else 100 * UNIT if stamina > 100 * UNIT else stamina
            host.blood = 0 if blood < 0 else 5000 * UNIT if blood > 5000 * UNIT else blood
            host.germs = germs = 0 if germs < 0 else 1000 * UNIT if germs > 1000 * UNIT else germs
            feverish = germs >= 7 * UNIT
            if feverish and not host.feverish:
                fevers += 1
            host.feverish = feverish
    wounds = sum(len(host.wounds) for host in hosts)
    sums = [sum(getattr(host, name) for host in hosts) / UNIT for name in ("blood", "stamina", "germs")]
    return [*sums, 35 * wounds, wounds, fevers]
