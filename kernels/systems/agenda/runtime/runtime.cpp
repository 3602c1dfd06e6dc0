// The agenda in a run: its tables and totals on the back end, and its rounds.
#include <fmt/format.h>

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/agenda/passes.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using AgendaLauncher = Launcher<AgendaPasses>;

template <class Record>
std::vector<Record> read_column(Backend& backend, const Record* column, uint32_t count) {
  std::vector<Record> records(count);
  if (count > 0) {
    backend.download(records.data(), column, std::span(records).size_bytes());
  }
  return records;
}

/// Gives those who have just been placed their places in the roster: the last that their crowd has issued.
void enrol(const StepContext& context) {
  const SimParams& params = context.params;
  const uint32_t count = read_column(context.backend, params.clock, 1).front().count;
  std::vector<Person> people = read_column(context.backend, params.now.person, count);
  const std::vector<Position> positions = read_column(context.backend, params.now.position, count);
  const std::vector<Velocity> velocities = read_column(context.backend, params.now.velocity, count);
  std::vector<Ledger> ledgers = read_column(context.backend, params.ledgers, params.crowds.size);
  std::vector<uint32_t> highest(params.crowds.size);
  std::vector<std::pair<uint32_t, uint32_t>> newcomers;  // id and index
  for (uint32_t index = 0; index < count; ++index) {
    uint32_t& taken = highest[positions[index].tag.crowd()];
    taken = std::max(taken, people[index].member);
    if (people[index].member == 0 && !positions[index].tag.has_left()) {
      newcomers.emplace_back(velocities[index].id, index);
    }
  }
  std::ranges::sort(newcomers, std::greater());
  for (const auto& [id, index] : newcomers) {
    if (const uint32_t crowd = positions[index].tag.crowd(); ledgers[crowd].spawned > highest[crowd]) {
      people[index].member = ledgers[crowd].spawned--;
    }
  }
  if (!newcomers.empty()) {
    context.backend.upload(params.now.person, people.data(), std::span(people).size_bytes());
    redraw_traits(context);
  }
}

DeskFigures figures_of(const std::string& name, const Desk& desk, const DeskTotals& totals,
                       const Summary& summary, double time_step) {
  DeskFigures figures{.name = name,
                      .served = desk.is_service() ? totals.served : totals.calls,
                      .unserved = totals.unserved,
                      .waiting = totals.waiting,
                      .most_waiting = totals.most,
                      .most_inside = totals.most_inside,
                      .max_wait = totals.max_wait * time_step,
                      .longest_wait = std::max(totals.longest_wait, totals.max_wait) * time_step,
                      .has_waits = desk.is_service() || desk.holds};
  if (totals.calls > 0) {
    figures.mean_wait = static_cast<double>(totals.waited) * time_step / totals.calls;
  }
  if (desk.is_service() && summary.steps > 0) {
    figures.busy = static_cast<double>(totals.busy) / static_cast<double>(summary.steps * desk.server_count);
  }
  for (uint32_t bin = 0; bin < DeskTotals::kBins; ++bin) {
    if (totals.waits[bin] > 0) {
      const double middle = bin == 0 ? 0 : std::expm1((bin - 0.5) * DeskTotals::kGrowth);
      figures.waits.emplace_back(std::min(middle, figures.max_wait), totals.waits[bin]);
    }
  }
  return figures;
}

class AgendaRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.agenda.mates * sizeof(Mate) + scene.agenda.desks->all.size() * sizeof(DeskTotals);
  }

  static bool fits(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& parts) {
    if (!scene.uses(feature::kAgenda)) {
      return true;
    }
    const std::span<const Person> people = particles.column<Person>("person");
    for (size_t index = 0; index < people.size(); ++index) {
      const Person& person = people[index];
      const bool has_place =
          person.doing != Doing::waiting || person.place == kNone || person.place < scene.agenda.venues.size();
      if (!has_place || person.doing > Doing::reacting || !std::isfinite(person.along + person.gap) ||
          person.profile >= std::max<size_t>(scene.mixes[particles.positions()[index].tag.crowd()].size(), 1)) {
        return false;
      }
    }
    return parts.get<DeskTotals>("desks").size() == scene.agenda.desks->all.size();
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const std::vector<std::string>& names = change.scene.agenda.desks->names;
    if (change.earlier != nullptr && change.earlier->agenda.desks->names == names) {
      return;
    }
    std::vector<DeskTotals> totals(names.size());
    const std::vector<DeskTotals> held = change.earlier != nullptr ? totals_.read() : std::vector<DeskTotals>();
    for (size_t was = 0; was < held.size(); ++was) {
      if (const auto is = std::ranges::find(names, change.earlier->agenda.desks->names[was]);
          is != names.end()) {
        totals[is - names.begin()] = held[was];
      }
    }
    totals_.assign(totals);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    const AgendaLists& lists = scene.agenda;
    if (!scene.uses(feature::kAgenda)) {
      return;
    }
    AgendaTables tables{.rows = upload_rows(lists),
                        .stops = stops_.update(lists.stops).data,
                        .options = options_.update(lists.options).data,
                        .venues = venues_.update(lists.venues).data,
                        .venue_count = static_cast<uint32_t>(lists.venues.size()),
                        .watched = watched_.upload(lists.watched),
                        .alarm = lists.alarm,
                        .first_alarm = lists.first_alarm,
                        .deck_alarms = deck_alarms_.update(lists.deck_alarms).data,
                        .sirens = sirens_.update(lists.sirens),
                        .siren_alarms = siren_alarms_.update(lists.siren_alarms).data,
                        .desks = {.all = desks_.update(lists.desks->all),
                                  .servers = servers_.update(lists.desks->servers).data,
                                  .points = points_.update(lists.desks->points).data,
                                  .totals = totals_.data()},
                        .mates = mates_.fit(lists.mates)};
    mates_.clear();
    lay_out_counts(lists, tables);
    params.agenda = tables_.update(std::vector{tables}).data;
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kAgenda)) {
      schedule.every(scene.params.decisions.steps, Stage::decide, [this](const StepContext& context) {
        const AgendaLauncher passes(backend_);
        counts_.clear();
        passes.run(Muster{}, context.capacity);
        passes.run(RunDesks{}, totals_.span().size);
        passes.run(FollowAgenda{}, context.capacity);
      });
    }
  }

  void settle(const SceneChange& change, const StepContext& context) override {
    if (!change.scene.uses(feature::kAgenda)) {
      return;
    }
    if (change.earlier == nullptr || !change.earlier->uses(feature::kAgenda) || change.adds_particles) {
      enrol(context);
    }
    if (change.earlier != nullptr && change.earlier->uses(feature::kAgenda)) {
      renumber_venues(change.earlier->scenario.settings().zones, change.scene.scenario.settings().zones,
                      context);
    }
  }

  void save(SnapshotParts& parts) const override {
    if (totals_.size() > 0) {
      parts.put("desks", totals_.read());
    }
  }
  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    totals_.assign(parts.get<DeskTotals>("desks"));
  }

  void summarise(const RunState& run, Effort effort, Summary& summary) const override {
    const DeskTables& desks = *run.scene.agenda.desks;
    const double time_step = run.scene.params.time_step;
    const std::vector<DeskTotals> totals = totals_.read();
    for (size_t index = 0; index < totals.size(); ++index) {
      const Desk& desk = desks.all[index];
      (desk.is_service() ? summary.services : summary.capacities)
          .push_back(figures_of(desks.names[index], desk, totals[index], summary, time_step));
      if (totals[index].overflowed > 0) {
        summary.warnings.push_back(fmt::format(
            "services.{}.queue: it outgrew its line of {:.3g} m; the rest waited in a crowd at its end",
            desks.names[index], desk.length));
      }
    }
    if (effort == Effort::full && run.scene.agenda.first_alarm != 0 &&
        run.scene.agenda.first_alarm <= run.clock.step) {
      warn_of_unalarmed(run, summary);
    }
  }

 private:
  const AgendaRow* upload_rows(const AgendaLists& lists) {
    std::vector<std::shared_ptr<const std::vector<Member>>> rosters;
    std::ranges::for_each(lists.rosters, [&](const auto& roster) { rosters.push_back(roster.value); });
    if (rosters != uploaded_rosters_) {
      std::vector<Member> all;
      std::ranges::for_each(rosters,
                            [&](const auto& roster) { all.insert(all.end(), roster->begin(), roster->end()); });
      members_.assign(all);
      uploaded_rosters_ = std::move(rosters);
    }
    std::vector<AgendaRow> rows = lists.rows;
    const Member* members = members_.data();
    const ProfileRow* profiles = profiles_.update(lists.profiles).data;
    for (AgendaRow& row : rows) {
      row.roster.data = std::exchange(members, members + row.roster.size);
      row.profiles.data = std::exchange(profiles, profiles + row.profiles.size);
    }
    return rows_.update(rows).data;
  }

  /// All that is counted in a round lies in one block, which is cleared at once.
  void lay_out_counts(const AgendaLists& lists, AgendaTables& tables) {
    const DeskTables& desks = *lists.desks;
    const size_t cells = desks.all.size() * sizeof(DeskRound);
    const size_t taken = cells + desks.cells * sizeof(Ends);
    const size_t staying = taken + desks.servers.size() * sizeof(uint32_t);
    std::byte* block = counts_.fit(staying + lists.venues.size() * sizeof(uint32_t));
    tables.desks.rounds = reinterpret_cast<DeskRound*>(block);
    tables.desks.cells = reinterpret_cast<Ends*>(block + cells);
    tables.desks.taken = reinterpret_cast<uint32_t*>(block + taken);
    tables.staying = reinterpret_cast<uint32_t*>(block + staying);
  }

  void renumber_venues(const Named<NamedZone>& before, const Named<NamedZone>& now,
                       const StepContext& context) {
    if (before.same_as(now) || before.names() == now.names()) {
      return;
    }
    std::vector<uint32_t> indices;
    for (size_t was = 0; was < before.size(); ++was) {
      const size_t is = now.index_of(before[was].first);
      const bool is_renamed = before.size() == now.size() && !before.has(now[was].first);
      indices.push_back(is < now.size() ? static_cast<uint32_t>(is)
                                        : (is_renamed ? static_cast<uint32_t>(was) : kNone));
    }
    Array<uint32_t> on_device(backend_);
    AgendaLauncher(backend_).run(RenumberVenues{upload_table(on_device, indices)}, context.capacity);
  }

  void warn_of_unalarmed(const RunState& run, Summary& summary) const {
    const SimParams& params = run.context.params;
    const std::vector<Person> people = read_column(backend_, params.now.person, run.clock.count);
    const std::vector<Position> positions = read_column(backend_, params.now.position, run.clock.count);
    std::vector<uint32_t> unalarmed(params.crowds.size);
    for (size_t index = 0; index < people.size(); ++index) {
      const Tag tag = positions[index].tag;
      unalarmed[tag.crowd()] +=
          people[index].alarmed == 0 && people[index].doing != Doing::fresh && !tag.has(Tag::kDead) ? 1 : 0;
    }
    for (size_t crowd = 0; crowd < unalarmed.size() && run.scene.agenda.alarm == 0; ++crowd) {
      if (unalarmed[crowd] > 0 && run.scene.agenda.rows[crowd].has_goal) {
        summary.warnings.push_back(fmt::format("no alarm has reached {} of the crowd \"{}\"", unalarmed[crowd],
                                               summary.crowds[crowd].name));
      }
    }
  }

  std::vector<std::shared_ptr<const std::vector<Member>>> uploaded_rosters_;
  Table<AgendaTables> tables_{backend_};
  Table<AgendaRow> rows_{backend_};
  Array<Member> members_{backend_};
  Table<ProfileRow> profiles_{backend_};
  Table<Stop> stops_{backend_};
  Table<Option> options_{backend_};
  Table<Venue> venues_{backend_};
  DeviceIndex watched_{backend_};
  Table<uint32_t> deck_alarms_{backend_};
  Table<BeaconRow> sirens_{backend_};
  Table<uint32_t> siren_alarms_{backend_};
  Table<Desk> desks_{backend_};
  Table<Vec2> servers_{backend_};
  Table<QueuePoint> points_{backend_};
  Array<DeskTotals> totals_{backend_};
  Array<Mate> mates_{backend_};
  Array<std::byte> counts_{backend_};
};

}  // namespace

extern const RuntimeKind kAgendaRuntime = kind_of<AgendaRuntime>();

}  // namespace throng
